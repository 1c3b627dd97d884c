package reconcile

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

const (
	storageAPI = "2023-05-01"
	// accountTrust spares Storage's limit on listings when many objects arrive at once.
	accountTrust = time.Minute
)

// cloud is the declare.Cloud of one assessment.
type cloud struct {
	ctx        context.Context //nolint:containedctx // It lasts for one call.
	connection *Connection
	// hints are IDs that the object has seen. An account among them needs no listing.
	hints []string
}

func (c cloud) Subscription() string { return c.connection.ambient.Subscription }

func (c cloud) StorageSuffix() string { return c.connection.ambient.StorageSuffix }

func (c cloud) StorageAccountID(name string) (string, error) {
	for _, hint := range c.hints {
		if strings.EqualFold(kind.Segment(hint, "storageAccounts"), name) {
			return kind.Through(hint, "storageAccounts"), nil
		}
	}
	if id, ok := c.connection.accounts.Get(strings.ToLower(name)); ok {
		return id.(string), nil //nolint:forcetypeassert // The cache holds nothing else.
	}
	return c.connection.findAccount(c.ctx, name)
}

// findAccount fails with ResourceNotFound if the subscription has no such account.
func (c *Connection) findAccount(ctx context.Context, name string) (string, error) {
	accounts, err := c.List(ctx, "/subscriptions/"+c.ambient.Subscription+"/providers/Microsoft.Storage/storageAccounts", storageAPI)
	if err != nil {
		return "", fmt.Errorf("cannot look for the storage account %q: %w", name, err)
	}
	var found string
	for _, account := range accounts {
		// Azure's listings vary in letter case, and azurerm's parsers don't.
		id := fmt.Sprintf("/subscriptions/%s/resourceGroups/%s/providers/Microsoft.Storage/storageAccounts/%s",
			c.ambient.Subscription, kind.Segment(account.ID, "resourceGroups"), account.Name)
		c.accounts.Set(strings.ToLower(account.Name), id, accountTrust)
		if strings.EqualFold(account.Name, name) {
			found = id
		}
	}
	if found == "" {
		return "", failure.New(failure.ResourceNotFound, "subscription %s has no storage account %q", c.ambient.Subscription, name)
	}
	return found, nil
}

// accountIn returns the name of the storage account that an ID or URL lies in, or "".
func (c *Connection) accountIn(id string) string {
	return nameIn(id, storageAccounts, c.ambient.StorageSuffix)
}

func nameIn(id, collection, suffix string) string {
	rest, isURL := strings.CutPrefix(id, "https://")
	if !isURL {
		return strings.ToLower(kind.Segment(id, collection))
	}
	host, _, _ := strings.Cut(strings.ToLower(rest), "/")
	if name, _, _ := strings.Cut(host, "."); suffix != "" && strings.HasSuffix(host, "."+strings.ToLower(suffix)) {
		return name
	}
	return ""
}
