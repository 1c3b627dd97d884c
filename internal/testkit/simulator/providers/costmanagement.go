package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func costManagement() (p arm.Provider) {
	for _, name := range []string{"exports", "scheduledActions", "views"} {
		p.Types = append(p.Types, arm.Type{Name: "Microsoft.CostManagement/" + name, Stateless: true, Prepare: func(w *arm.Write) *arm.Error {
			w.Body["eTag"] = newETag()
			return nil
		}})
	}
	return p
}
