package providers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func buryVault(s *arm.Store, vault *arm.Resource) {
	days := cmp.Or(vault.Body.Number("properties.softDeleteRetentionInDays"), 90)
	vault.Hidden["deletionDate"] = time.Now().UTC().Format(time.RFC3339)
	vault.Hidden["scheduledPurgeDate"] = time.Now().UTC().AddDate(0, 0, int(days)).Format(time.RFC3339)
	s.Bury(vault)
}

// A graveyard is the collection that shows the soft-deleted vaults, or HSMs.
type graveyard struct {
	// of is their type, and idField the property that has a deleted one's ID.
	of, collection, idField string
}

func (g graveyard) addTo(p arm.Provider) {
	regional := "Microsoft.KeyVault/locations/" + g.collection
	p.Routes["GET Microsoft.KeyVault/"+g.collection] = func(q *arm.Request) *arm.Reply { return q.Page(g.list(q), g.show) }
	p.Routes["GET "+regional+"/*"] = g.get
	p.Routes["POST "+regional+"/purge"] = g.purge
}

func (g graveyard) list(q *arm.Request) []*arm.Resource {
	return slices.DeleteFunc(q.Store.Buried(g.of), func(r *arm.Resource) bool { return !r.ID.Within(q.ID.SubscriptionID()) })
}

func (g graveyard) find(q *arm.Request, id arm.ID) (*arm.Resource, *arm.Error) {
	for _, vault := range g.list(q) {
		if strings.EqualFold(vault.ID.Name, id.Name) && strings.EqualFold(vault.Body.Text("location"), strings.ReplaceAll(id.Parent().Name, " ", "")) {
			return vault, nil
		}
	}
	return nil, missing("DeletedVaultNotFound", "The specified deleted vault '{name}' does not exist. Ensure that the vault was indeed deleted and that it is in recoverable state.")(id)
}

func (g graveyard) show(vault *arm.Resource) arm.Object {
	properties := pick(vault.Body, "location", "tags")
	properties.Fill(pick(vault.Hidden, "deletionDate", "scheduledPurgeDate"))
	properties[g.idField] = vault.ID.String()
	if vault.Body.Bool("properties.enablePurgeProtection") {
		properties["purgeProtectionEnabled"] = true
	}
	id := vault.ID.SubscriptionID().Child("providers/Microsoft.KeyVault/locations/" + vault.Body.Text("location") + "/" + g.collection + "/" + vault.ID.Name)
	return arm.Object{"id": id.String(), "name": id.Name, "type": "Microsoft.KeyVault/" + g.collection, "properties": properties}
}

func (g graveyard) get(q *arm.Request) *arm.Reply {
	vault, err := g.find(q, q.ID)
	if err != nil {
		return err.Reply()
	}
	return arm.OK(g.show(vault))
}

func (g graveyard) purge(q *arm.Request) *arm.Reply {
	vault, err := g.find(q, q.ID.Parent())
	if err != nil {
		return err.Reply()
	}
	if vault.Body.Bool("properties.enablePurgeProtection") {
		return arm.Errorf(http.StatusMethodNotAllowed, "MethodNotAllowed", "Operation 'DeletedVaultPurge' is not allowed.").Reply()
	}
	q.Store.Purge(vault.ID)
	return q.Accepted(arm.Location, arm.Object{"status": "Succeeded", "createdDateTime": arm.Now(), "lastActionDateTime": arm.Now()})
}
