package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func kusto() arm.Provider {
	const key = "properties.keyVaultProperties"
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.Kusto/clusters", Whole: []string{key},
		Prepare: func(w *arm.Write) *arm.Error {
			// An empty object returns the cluster to Microsoft's keys.
			if len(w.Body.Object(key)) == 0 {
				w.Body.Delete(key)
			}
			return nil
		},
	}}}
}
