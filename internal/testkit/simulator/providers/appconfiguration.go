package providers

import (
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// appConfiguration has no soft delete, and no data plane.
func appConfiguration() arm.Provider {
	const storeType = "Microsoft.AppConfiguration/configurationStores"
	return arm.Provider{
		Types: []arm.Type{{
			Name: storeType, Create: async, Update: async, Delete: asyncDelete,
			Defaults: arm.JSON(`{"tags": {}, "properties": {"disableLocalAuth": false, "softDeleteRetentionInDays": 7, "enablePurgeProtection": false}}`),
			Prepare: func(w *arm.Write) *arm.Error {
				w.Keep("properties.endpoint", "https://"+strings.ToLower(w.ID.Name)+".azconfig.simulator.test")
				return nil
			},
			Actions: map[string]arm.Action{"POST listKeys": listConfigurationKeys},
		}},
		Routes: map[string]arm.Handler{
			"POST Microsoft.AppConfiguration/checkNameAvailability": nameAvailable(storeType),
			"POST Microsoft.AppConfiguration/locations/deletedConfigurationStores/purge": func(q *arm.Request) *arm.Reply {
				return q.Done(nil)
			},
		},
	}
}

func listConfigurationKeys(_ *arm.Request, store *arm.Resource) *arm.Reply {
	var list []arm.Object
	for _, name := range []string{"Primary", "Secondary", "Primary Read Only", "Secondary Read Only"} {
		id, secret := randomLabel(4), randomKey(32)
		store.Hidden.Default(name, arm.Object{
			"id": id, "name": name, "value": secret, "readOnly": strings.HasSuffix(name, "Read Only"),
			"connectionString": "Endpoint=" + store.Body.Text("properties.endpoint") + ";Id=" + id + ";Secret=" + secret,
		})
		list = append(list, store.Hidden.Object(name))
	}
	return arm.OK(arm.Object{"value": list})
}
