package providers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const vaultType = "Microsoft.KeyVault/vaults"

func keyVault() arm.Provider {
	return arm.Provider{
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
			Deleted: func(s *arm.Store, vault *arm.Resource) {
				days := cmp.Or(vault.Body.Number("properties.softDeleteRetentionInDays"), 90)
				vault.Hidden["deletionDate"] = time.Now().UTC().Format(time.RFC3339)
				vault.Hidden["scheduledPurgeDate"] = time.Now().UTC().AddDate(0, 0, int(days)).Format(time.RFC3339)
				s.Bury(vault)
			},
		}},
		Routes: map[string]arm.Handler{
			"PUT " + vaultType + "/accessPolicies/*":                updateAccessPolicies,
			"GET Microsoft.KeyVault/deletedVaults":                  func(q *arm.Request) *arm.Reply { return q.Page(deletedVaults(q), showDeletedVault) },
			"GET Microsoft.KeyVault/locations/deletedVaults/*":      getDeletedVault,
			"POST Microsoft.KeyVault/locations/deletedVaults/purge": purgeVault,
		},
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

func deletedVaults(q *arm.Request) []*arm.Resource {
	return slices.DeleteFunc(q.Store.Buried(vaultType), func(r *arm.Resource) bool { return !r.ID.Within(q.ID.SubscriptionID()) })
}

func findDeletedVault(q *arm.Request, id arm.ID) (*arm.Resource, *arm.Error) {
	for _, vault := range deletedVaults(q) {
		if strings.EqualFold(vault.ID.Name, id.Name) && strings.EqualFold(vault.Body.Text("location"), strings.ReplaceAll(id.Parent().Name, " ", "")) {
			return vault, nil
		}
	}
	return nil, missing("DeletedVaultNotFound", "The specified deleted vault '{name}' does not exist. Ensure that the vault was indeed deleted and that it is in recoverable state.")(id)
}

func showDeletedVault(vault *arm.Resource) arm.Object {
	properties := pick(vault.Body, "location", "tags")
	properties.Fill(pick(vault.Hidden, "deletionDate", "scheduledPurgeDate"))
	properties["vaultId"] = vault.ID.String()
	if vault.Body.Bool("properties.enablePurgeProtection") {
		properties["purgeProtectionEnabled"] = true
	}
	id := vault.ID.SubscriptionID().Child("providers/Microsoft.KeyVault/locations/" + vault.Body.Text("location") + "/deletedVaults/" + vault.ID.Name)
	return arm.Object{"id": id.String(), "name": id.Name, "type": "Microsoft.KeyVault/deletedVaults", "properties": properties}
}

func getDeletedVault(q *arm.Request) *arm.Reply {
	vault, err := findDeletedVault(q, q.ID)
	if err != nil {
		return err.Reply()
	}
	return arm.OK(showDeletedVault(vault))
}

func purgeVault(q *arm.Request) *arm.Reply {
	vault, err := findDeletedVault(q, q.ID.Parent())
	if err != nil {
		return err.Reply()
	}
	if vault.Body.Bool("properties.enablePurgeProtection") {
		return arm.Errorf(http.StatusMethodNotAllowed, "MethodNotAllowed", "Operation 'DeletedVaultPurge' is not allowed.").Reply()
	}
	q.Store.Purge(vault.ID)
	return q.Accepted(arm.Location, arm.Object{"status": "Succeeded", "createdDateTime": arm.Now(), "lastActionDateTime": arm.Now()})
}
