package providers

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	recoveryVaultType   = "Microsoft.RecoveryServices/vaults"
	backupContainerType = recoveryVaultType + "/backupFabrics/protectionContainers"
	backupItemType      = backupContainerType + "/protectedItems"
)

// recoveryServices has vaults and Azure Backup. A container has routes in place of a type,
// as that of a machine needs no registering. Its operations end at once.
func recoveryServices() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: recoveryVaultType, Create: async, Update: async, Patch: accepted, Delete: asyncDelete, Deleted: removeWithin(backupItemType),
		Stored: func(w *arm.Write) {
			if w.Old == nil {
				w.Put(w.ID.Child("backupFabrics/Azure"), arm.Object{})
				w.Put(w.ID.Child("replicationVaultSettings/default"), arm.Object{})
			}
		},
		Guard: func(q *arm.Request, r *arm.Resource) *arm.Error {
			if len(inRecoveryVault(q, backupItemType)) > 0 {
				return badRequest("BMSUserErrorVaultDeletionNotAllowed", "The vault '%s' cannot be deleted, as it has backup items.", r.ID.Name)
			}
			return nil
		},
	}, {
		Name: recoveryVaultType + "/backupFabrics", Implicit: true, Stateless: true,
	}, {
		Name: recoveryVaultType + "/replicationVaultSettings", Implicit: true, Stateless: true, Defaults: arm.JSON(`{"properties": {}}`),
	}, {
		Name: recoveryVaultType + "/backupPolicies", Stateless: true, Create: ok, Delete: noContent,
		Defaults: arm.JSON(`{"properties": {"protectedItemsCount": 0}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			// A time of day comes back as the date-time that the API declares.
			times, _ := w.Body.Get("properties.schedulePolicy.scheduleRunTimes").([]any)
			for i, at := range times {
				if text, _ := at.(string); !strings.Contains(text, "T") {
					times[i] = time.Now().UTC().Format(time.DateOnly) + "T" + text
				}
			}
			return nil
		},
	}, {
		Name: recoveryVaultType + "/backupResourceGuardProxies", Stateless: true, Create: ok,
		Actions: map[string]arm.Action{"POST unlockDelete": constant(`{}`)},
	}, {
		Name: backupItemType, Stateless: true, Merge: true, Create: accepted, Update: accepted, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"protectionState": "IRPending"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			managers := map[string]string{"VM": "AzureIaasVM", "AzureFileShare": "AzureStorage"}
			w.Body.Default("properties.backupManagementType", managers[w.Body.Text("properties.workloadType")])
			return nil
		},
	}}, Routes: map[string]arm.Handler{
		"PUT " + backupContainerType + "/*": func(q *arm.Request) *arm.Reply {
			q.Input.Set("properties.registrationStatus", "Registered")
			q.Put(q.ID, q.Input)
			return backupOperation(q, q.ID.Child("operationResults"))
		},
		"DELETE " + backupContainerType + "/*": func(q *arm.Request) *arm.Reply {
			if len(q.Store.Children(q.ID, backupItemType)) > 0 {
				return badRequest("BMSUserErrorContainerHasDatasources", "The container cannot be unregistered, as it has backup items.").Reply()
			}
			q.Store.Remove(q.ID)
			return backupOperation(q, q.ID.Top().Child("backupOperationResults"))
		},
		"POST " + backupContainerType + "/inquire": func(q *arm.Request) *arm.Reply {
			if parentOf(q) == nil {
				return q.Store.Missing(q.ID.Parent()).Reply()
			}
			return backupOperation(q, q.ID.Parent().Child("operationResults"))
		},
		"GET " + backupContainerType + "/operationResults/*": func(*arm.Request) *arm.Reply { return arm.Respond(http.StatusNoContent, nil) },
		"GET " + recoveryVaultType + "/backupOperations/*": func(q *arm.Request) *arm.Reply {
			return arm.OK(arm.Object{"id": q.ID.Name, "name": q.ID.Name, "status": "Succeeded"})
		},
		"GET " + recoveryVaultType + "/backupProtectableItems": listProtectableShares,
		"GET " + recoveryVaultType + "/backupProtectedItems": func(q *arm.Request) *arm.Reply {
			manager := filterValue(q, "backupManagementType")
			return q.Page(slices.DeleteFunc(inRecoveryVault(q, backupItemType), func(r *arm.Resource) bool {
				return manager != "" && r.Body.Text("properties.backupManagementType") != manager
			}), q.Store.Read)
		},
	}}
}

// inRecoveryVault returns the resources of a type that lie at any depth in the request's vault.
func inRecoveryVault(q *arm.Request, typeName string) []*arm.Resource {
	return slices.DeleteFunc(q.Store.OfType(typeName), func(r *arm.Resource) bool { return !r.ID.Within(q.ID.Top()) })
}

// removeWithin deletes with a resource its descendants of a type whose own parents are not stored.
func removeWithin(typeName string) func(*arm.Store, *arm.Resource) {
	return func(s *arm.Store, deleted *arm.Resource) {
		for _, r := range s.OfType(typeName) {
			if r.ID.Within(deleted.ID) {
				s.Remove(r.ID)
			}
		}
	}
}

// backupOperation names an operation in the given collection, from whose link clients take its ID.
func backupOperation(q *arm.Request, results arm.ID) *arm.Reply {
	reply := arm.Respond(http.StatusAccepted, nil)
	reply.Header.Set("Location", "https://"+q.Host+results.Child(uuid.NewString()).String()+"?api-version="+q.Query.Get("api-version"))
	return reply
}

// listProtectableShares lists the shares of the registered storage accounts that have no backup item.
func listProtectableShares(q *arm.Request) *arm.Reply {
	items := []arm.Object{}
	for _, container := range inRecoveryVault(q, backupContainerType) {
		account := arm.ParseID(container.Body.Text("properties.sourceResourceId"))
		for _, share := range q.Store.Children(account.Child("fileServices/default"), "") {
			name := fmt.Sprintf("azurefileshare;%x", sha256.Sum256([]byte(share.ID.Key())))
			if q.Store.Get(container.ID.Child("protectedItems/"+name)) == nil {
				items = append(items, arm.Object{"id": container.ID.Child("protectableItems/" + name).String(), "name": name, "properties": arm.Object{
					"protectableItemType": "AzureFileShare", "backupManagementType": "AzureStorage", "protectionState": "NotProtected",
					"friendlyName": share.ID.Name, "parentContainerFriendlyName": account.Name, "parentContainerFabricId": account.String(),
				}})
			}
		}
	}
	return arm.OK(arm.Object{"value": items})
}
