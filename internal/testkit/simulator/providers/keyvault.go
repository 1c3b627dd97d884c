package providers

import (
	"net/http"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	vaultType = "Microsoft.KeyVault/vaults"
	hsmType   = "Microsoft.KeyVault/managedHSMs"
)

func keyVault() arm.Provider {
	p := arm.Provider{
		Types: []arm.Type{{
			Name: vaultType, Create: arm.Answer{Status: http.StatusOK, Poll: arm.StateOnly, State: "RegisteringDns"},
			Defaults: arm.JSON(`{"tags": {}, "properties": {"accessPolicies": [], "enabledForDeployment": false, "enableSoftDelete": true}}`),
			Prepare:  prepareVault,
			Stored: func(w *arm.Write) {
				if buried := buriedVault(w); w.Old == nil && buried != nil {
					w.Store.Get(w.ID).Data = buried.Data
					w.Store.Purge(buried.ID)
				}
			},
			Echo: func(_ *arm.Write, read arm.Object) arm.Object {
				read.Set("properties.vaultUri", strings.TrimSuffix(read.Text("properties.vaultUri"), "/"))
				return read
			},
			Deleted: buryVault,
		}, managedHSM()},
		Routes: map[string]arm.Handler{"PUT " + vaultType + "/accessPolicies/*": updateAccessPolicies},
	}
	graveyard{of: vaultType, collection: "deletedVaults", idField: "vaultId"}.addTo(p)
	graveyard{of: hsmType, collection: "deletedManagedHSMs", idField: "mhsmId"}.addTo(p)
	return p
}

func managedHSM() arm.Type {
	provisioning := arm.Answer{Status: http.StatusAccepted, Poll: arm.Location, Body: true, State: "Provisioning"}
	return arm.Type{
		Name: hsmType, Create: provisioning, Update: provisioning, Delete: arm.Answer{Poll: arm.Location},
		Defaults: arm.JSON(`{"tags": {}, "properties": {"enableSoftDelete": true, "softDeleteRetentionInDays": 90, "publicNetworkAccess": "Enabled",
			"networkAcls": {"bypass": "AzureServices", "defaultAction": "Allow", "ipRules": [], "virtualNetworkRules": []}}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			const uri = "properties.hsmUri"
			if w.Old == nil && namesake(w, append(w.Store.Buried(hsmType), w.Store.Named(hsmType, w.ID.Name)...), uri, w.Cloud.HSM) != nil {
				return conflict("ConflictError", "The name '%s' is in use by another managed HSM, which may be in deleted state.", w.ID.Name)
			}
			w.Keep(uri, "https://"+strings.ToLower(w.ID.Name)+"."+w.Cloud.HSM+"/")
			return nil
		},
		Deleted: buryVault,
	}
}

func buriedVault(w *arm.Write) *arm.Resource {
	return namesake(w, w.Store.Buried(vaultType), "properties.vaultUri", w.Cloud.Vault)
}

func prepareVault(w *arm.Write) *arm.Error {
	recovers := w.Body.Text("properties.createMode") == "recover"
	w.Body.Delete("properties.createMode")
	switch buried := buriedVault(w); {
	case w.Old.Bool("properties.enablePurgeProtection") && w.Body.Get("properties.enablePurgeProtection") == false:
		return badRequest("BadRequest", `The property "enablePurgeProtection" cannot be set to false. Enabling the purge protection for a vault is an irreversible action.`)
	case w.Old != nil:
		w.Body.Fill(pick(w.Old, "properties.enablePurgeProtection", "properties.softDeleteRetentionInDays"))
	case recovers && (buried == nil || buried.ID.Key() != w.ID.Key()):
		return conflict("ConflictError", "No deleted vault named '%s' can be recovered in this resource group.", w.ID.Name)
	case recovers:
		// Recovery brings the vault back as it was, whatever the request says.
		w.Body = buried.Body.Clone()
	case buried != nil:
		return conflict("ConflictError", "A vault with the same name already exists in deleted state. You need to either recover or purge existing key vault. "+
			"Follow this link https://go.microsoft.com/fwlink/?linkid=2149745 for more information on soft delete.")
	case namesake(w, w.Store.Named(vaultType, w.ID.Name), "properties.vaultUri", w.Cloud.Vault) != nil:
		return conflict("VaultAlreadyExists", "The vault name '%s' is already in use. Vault names are globally unique so it is possible that the name is already taken.", w.ID.Name)
	}
	w.Keep("properties.vaultUri", "https://"+strings.ToLower(w.ID.Name)+"."+w.Cloud.Vault+"/")
	return nil
}

func updateAccessPolicies(q *arm.Request) *arm.Reply {
	vault := parentOf(q)
	for _, policy := range q.Input.Objects("properties.accessPolicies") {
		changeAccessPolicy(vault, strings.ToLower(q.ID.Name), policy)
	}
	body := pick(vault.Body, "properties.accessPolicies")
	body["id"], body["type"] = vault.ID.String()+"/accessPolicies/", q.ID.Type
	return arm.OK(body)
}

// changeAccessPolicy adds, replaces or removes one principal's permissions.
func changeAccessPolicy(vault *arm.Resource, change string, given arm.Object) {
	policies := vault.Body.Objects("properties.accessPolicies")
	i := slices.IndexFunc(policies, func(p arm.Object) bool {
		return strings.EqualFold(p.Text("objectId"), given.Text("objectId")) && strings.EqualFold(p.Text("applicationId"), given.Text("applicationId"))
	})
	if i < 0 {
		i, policies = len(policies), append(policies, pick(given, "tenantId", "objectId", "applicationId"))
	}
	left := 0
	for _, kind := range []string{"keys", "secrets", "certificates", "storage"} {
		named := given.Texts("permissions." + kind)
		permissions := slices.DeleteFunc(policies[i].Texts("permissions."+kind), func(held string) bool {
			return change == "replace" || slices.ContainsFunc(named, func(p string) bool { return strings.EqualFold(p, held) })
		})
		if change != "remove" {
			permissions = append(permissions, named...)
		}
		policies[i].Set("permissions."+kind, permissions)
		left += len(permissions)
	}
	if change == "remove" && left == 0 {
		policies = slices.Delete(policies, i, i+1)
	}
	vault.Body.Set("properties.accessPolicies", policies)
}
