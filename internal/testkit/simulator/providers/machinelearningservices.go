package providers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const workspaceType = "Microsoft.MachineLearningServices/workspaces"

func machineLearning() arm.Provider {
	return arm.Provider{
		Types: []arm.Type{{
			Name: workspaceType, Create: accepted, Update: accepted, Delete: asyncDelete,
			Defaults: arm.JSON(`{"kind": "Default", "tags": {}, "properties": {"friendlyName": "", "description": "", "hbiWorkspace": false,
				"v1LegacyMode": false, "publicNetworkAccess": "Enabled",
				"managedNetwork": {"isolationMode": "Disabled", "changeableIsolationModes": ["AllowInternetOutbound", "AllowOnlyApprovedOutbound"]},
				"storageHnsEnabled": false, "enableDataIsolation": false, "privateLinkCount": 0, "ipAllowlist": [],
				"allowRoleAssignmentOnRG": true, "EnableSoftwareBillOfMaterials": false, "softDeleteEnabled": false}}`),
			Prepare: prepareWorkspace,
			Stored:  grantWorkspaceItsVault,
			Deleted: func(s *arm.Store, r *arm.Resource) {
				if !r.Hidden.Bool("purge") {
					s.Bury(r)
				}
			},
		}, {
			Name: workspaceType + "/outboundRules", Create: ok,
		}, {
			Name: workspaceType + "/datastores", Stateless: true, Defaults: arm.JSON(`{"properties": {"isDefault": false}}`),
		}},
		Routes: map[string]arm.Handler{"DELETE " + workspaceType + "/*": notePurge},
	}
}

// notePurge honours forceToPurge, also for a workspace that is soft-deleted already.
func notePurge(q *arm.Request) *arm.Reply {
	if strings.EqualFold(q.Query.Get("forceToPurge"), "true") {
		q.Store.Purge(q.ID)
		if r := q.Store.Get(q.ID); r != nil {
			r.Hidden["purge"] = true
		}
	}
	return nil
}

func prepareWorkspace(w *arm.Write) *arm.Error {
	if slices.ContainsFunc(w.Store.Buried(workspaceType), func(r *arm.Resource) bool { return r.ID.Key() == w.ID.Key() }) {
		return badRequest("BadRequest", "Soft-deleted workspace exists. Please purge or recover it. https://aka.ms/wsoftdelete")
	}
	properties := w.Body.Object("properties")
	w.Keep("properties.workspaceId", uuid.NewString())
	w.Keep("properties.creationTime", arm.Now())
	w.Keep("properties.tenantId", w.Caller.TenantID)
	w.Body.Set("sku", arm.Object{"name": "Basic", "tier": "Basic"})
	properties.Delete("allowPublicAccessWhenBehindVnet")
	properties["discoveryUrl"] = fmt.Sprintf("https://%s.ml.simulator.test/discovery", w.Body["location"])
	if vault := properties.Text("keyVault"); vault != "" {
		// Azure returns the vault's ID in this spelling.
		properties["keyVault"] = strings.Replace(vault, "Microsoft.KeyVault", "Microsoft.Keyvault", 1)
	}
	return nil
}

// grantWorkspaceItsVault adds an access policy for a new workspace's identity to its vault, unless that uses roles.
func grantWorkspaceItsVault(w *arm.Write) {
	vault, principal := w.Store.Get(arm.ParseID(w.Body.Text("properties.keyVault"))), w.Body.Text("identity.principalId")
	if w.Old != nil || vault == nil || principal == "" || vault.Body.Bool("properties.enableRbacAuthorization") {
		return
	}
	policy := arm.JSON(`{"permissions": {"keys": ["all"], "secrets": ["all"], "certificates": ["all"]}}`)
	policy["tenantId"], policy["objectId"] = w.Caller.TenantID, principal
	changeAccessPolicy(vault, "add", policy)
}
