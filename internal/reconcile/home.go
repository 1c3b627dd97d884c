package reconcile

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const (
	storageAccounts = "storageAccounts"
	vaultAPI        = "2023-07-01"
	// homePoll is longer than azurerm watches an item that it has deleted.
	homePoll = 15 * time.Second
)

// errNoHome says that Azure has no such vault or account, and so none of its items.
var errNoHome = failure.New(failure.ResourceNotFound, "the vault or storage account that should hold it does not exist")

// A home is the storage account, vault or HSM whose data plane holds an item.
type home struct{ collection, name string }

// homeOf returns the zero home for a resource that is read from Resource Manager.
func (a *Assessment) homeOf(id string) home {
	ambient := a.connection.ambient
	if !strings.HasPrefix(id, "https://") && !a.Kind.Declared.Identity.ViaDataPlane {
		return home{}
	}
	for collection, suffix := range map[string]string{storageAccounts: ambient.StorageSuffix, "vaults": ambient.VaultSuffix, "managedHSMs": ambient.HSMSuffix} {
		if name := nameIn(id, collection, suffix); name != "" {
			return home{collection, name}
		}
	}
	return home{}
}

// idsOf lists the IDs under which the object knows a home, the observed ones first.
func (a *Assessment) idsOf(h home, id string) (ids []string) {
	for _, source := range []any{id, a.known, a.arguments} {
		eachString(source, func(text string) {
			if through := kind.Through(text, h.collection); strings.HasPrefix(text, "/") && strings.EqualFold(kind.Segment(text, h.collection), h.name) &&
				kind.CheckID(through) == nil && !slices.Contains(ids, through) {
				ids = append(ids, through)
			}
		})
	}
	return ids
}

// locate makes sure that azurerm knows an item's home, and returns its subscription
// if that may not be the configured one. Left to itself, azurerm searches only the
// configured subscription, calls the item gone without asking, and builds IDs in it.
func (a *Assessment) locate(ctx context.Context, azurerm Azurerm, t *trace.Trace, id string) (subscription string, err error) {
	h := a.homeOf(id)
	if h == (home{}) {
		return "", nil
	}
	ids := a.idsOf(h, id)
	for _, candidate := range ids {
		if subscription, err = azurerm.Prime(ctx, candidate); err == nil || !t.Gone(candidate) {
			return subscription, err
		}
	}
	switch found, err := azurerm.Search(ctx, h.collection, h.name); {
	case found || err != nil:
		return "", err
	case len(ids) > 0:
		return "", errNoHome
	}
	return "", a.connection.whyUnfound(ctx, h)
}

// deleteFromHome runs a delete, which is done too once the item's home has gone.
// The home's name no longer resolves then, and azurerm would retry for minutes.
func (a *Assessment) deleteFromHome(ctx context.Context, remove func(context.Context) error) error {
	h := a.homeOf(a.ID)
	if h == (home{}) {
		return remove(ctx)
	}
	running, abort := context.WithCancel(ctx)
	defer abort()
	if ids := a.idsOf(h, a.ID); len(ids) > 0 {
		go func() {
			a.connection.awaitGone(running, h, ids[0])
			abort()
		}()
	}
	err := remove(running)
	if err != nil && errors.Is(a.callOn(ctx, &trace.Trace{Reading: true}, a.ID, func(context.Context, any) error { return nil }), errNoHome) {
		return nil
	}
	return err
}

// awaitGone returns once Azure says that a home does not exist, or ctx ends.
func (c *Connection) awaitGone(ctx context.Context, h home, id string) {
	api := vaultAPI
	if h.collection == storageAccounts {
		api = storageAPI
	}
	_ = wait.PollUntilContextCancel(ctx, homePoll, false, func(ctx context.Context) (bool, error) {
		t := &trace.Trace{Reading: true}
		_, _, err := c.send(t.Context(ctx), http.MethodGet, c.url(id, api), nil)
		return err != nil && t.Gone(id), nil
	})
}

// whyUnfound is for a home that is known only by its name, and that the subscription lacks.
func (c *Connection) whyUnfound(ctx context.Context, h home) error {
	if h.collection == storageAccounts {
		question := values.Format(values.Block{"name": h.name, "type": "Microsoft.Storage/storageAccounts"})
		_, reply, err := c.send(ctx, http.MethodPost, c.url("/subscriptions/"+c.ambient.Subscription+"/providers/Microsoft.Storage/checkNameAvailability", storageAPI), []byte(question))
		if err != nil {
			return err
		}
		var answer struct{ NameAvailable bool }
		if json.Unmarshal(reply, &answer) == nil && answer.NameAvailable {
			return errNoHome
		}
	}
	return failure.New(failure.ResourceNotFound, "subscription %s has no vault or storage account %q, and the spec does not give its ID, so the resource can't be read. "+
		"Use a ProviderConfig of the subscription that has it", c.ambient.Subscription, h.name)
}
