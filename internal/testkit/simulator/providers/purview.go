package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func purview() arm.Provider {
	const connection = "Endpoint=sb://atlas-{name}.servicebus.simulator.test/;SharedAccessKeyName=AlternateSharedAccessKey;SharedAccessKey="
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.Purview/accounts",
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Default("properties.managedResourceGroupName", "managed-rg-"+w.ID.Name)
			return nil
		},
		Actions: map[string]arm.Action{"POST listkeys": keys(`{"atlasKafkaPrimaryEndpoint": "` + connection + `{primary}",
			"atlasKafkaSecondaryEndpoint": "` + connection + `{secondary}"}`)},
	}}}
}
