package providers

import (
	"net/http"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const registryType = "Microsoft.ContainerRegistry/registries"

func containerRegistry() arm.Provider {
	return arm.Provider{
		Types: []arm.Type{{
			Name: registryType, Create: async,
			Defaults: arm.JSON(`{"tags": {}, "properties": {"adminUserEnabled": false, "anonymousPullEnabled": false, "dataEndpointEnabled": false,
				"dataEndpointHostNames": [], "encryption": {"status": "disabled"}, "publicNetworkAccess": "Enabled",
				"networkRuleBypassOptions": "AzureServices", "zoneRedundancy": "Disabled", "policies": {"exportPolicy": {"status": "enabled"},
				"quarantinePolicy": {"status": "disabled"}, "retentionPolicy": {"days": 7, "status": "disabled"}, "trustPolicy": {"type": "Notary", "status": "disabled"}}}}`),
			Prepare: func(w *arm.Write) *arm.Error {
				if w.Old == nil && len(w.Store.Named(registryType, w.ID.Name)) > 0 {
					return conflict("AlreadyInUse", "The registry DNS name of %s is already in use.", w.ID.Name)
				}
				w.Body.Set("sku.tier", w.Body.Text("sku.name"))
				w.Keep("properties.creationDate", arm.Now())
				w.Keep("properties.loginServer", strings.ToLower(w.ID.Name)+".registry.simulator.test")
				return nil
			},
			Actions: map[string]arm.Action{"POST listCredentials": listRegistryCredentials, "POST generateCredentials": generateTokenPasswords},
		}, {
			Name: registryType + "/replications", Create: async, Update: async, Delete: asyncDelete,
		}, {
			Name: registryType + "/webhooks", Secret: []string{"properties.serviceUri", "properties.customHeaders"},
			Actions: map[string]arm.Action{"POST getCallbackConfig": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
				return arm.OK(r.Hidden.Object("properties"))
			}},
		}, registryToken()},
		Routes: map[string]arm.Handler{"POST Microsoft.ContainerRegistry/checkNameAvailability": func(q *arm.Request) *arm.Reply {
			if len(q.Store.Named(registryType, q.Input.Text("name"))) > 0 {
				return arm.OK(arm.Object{"nameAvailable": false, "reason": "AlreadyExists", "message": "The registry " + q.Input.Text("name") + " is already in use."})
			}
			return arm.OK(arm.Object{"nameAvailable": true})
		}},
	}
}

func listRegistryCredentials(_ *arm.Request, r *arm.Resource) *arm.Reply {
	if !r.Body.Bool("properties.adminUserEnabled") {
		return arm.Errorf(http.StatusBadRequest, "UnAuthorizedForCredentialOperations", "Cannot perform credential operations for %s as admin user is disabled.", r.ID).Reply()
	}
	r.Hidden.Default("passwords", []arm.Object{{"name": "password", "value": randomKey(39)}, {"name": "password2", "value": randomKey(39)}})
	return arm.OK(arm.Object{"username": r.ID.Name, "passwords": r.Hidden["passwords"]})
}
