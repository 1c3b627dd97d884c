package arm

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-azure-sdk/sdk/environments"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// gonePoll is longer than azurerm watches an item that it has deleted.
const gonePoll = 15 * time.Second

// AmbientOf returns the parts of IDs that an identity gives.
func AmbientOf(id *credentials.Identity) declare.Ambient {
	a, cloud := declare.Ambient{Subscription: id.SubscriptionID, Suffixes: map[string]string{}}, id.Environment
	for name, api := range map[string]environments.Api{
		"storage": cloud.Storage, "vault": cloud.KeyVault, "hsm": cloud.ManagedHSM, "appconfig": cloud.AppConfiguration,
	} {
		if api == nil {
			continue
		}
		if suffix, ok := api.DomainSuffix(); ok {
			a.Suffixes[name] = *suffix
		}
	}
	return a
}

// FindHome fails with ResourceNotFound if the subscription has no home of that name.
func (c *Client) FindHome(ctx context.Context, h declare.Home, name string) (string, error) {
	home, err := c.find(ctx, c.providers()+"/"+h.Type, h.APIVersion, func(home Listed) bool { return strings.EqualFold(home.Name, name) })
	if err != nil {
		return "", fmt.Errorf("cannot look for the %s %q: %w", h.Noun, name, err)
	}
	if home == nil {
		return "", failure.New(failure.ResourceNotFound, "subscription %s has no %s %q", c.id.SubscriptionID, h.Noun, name)
	}
	// Azure's listings vary in letter case, and azurerm's parsers don't.
	return fmt.Sprintf("/subscriptions/%s/resourceGroups/%s/providers/%s/%s", c.id.SubscriptionID, kind.Segment(home.ID, "resourceGroups"), h.Type, home.Name), nil
}

// IsSoftDeleted reports whether the subscription is known to have a soft-deleted home of that name. Not every identity may ask.
func (c *Client) IsSoftDeleted(ctx context.Context, h declare.Home, name string) bool {
	if h.DeletedType == "" {
		return false
	}
	deleted, err := c.List(ctx, c.providers()+"/"+h.DeletedType, h.APIVersion)
	return err == nil && slices.ContainsFunc(deleted, func(home Listed) bool { return strings.EqualFold(home.Name, name) })
}

// NameIsFree reports whether no subscription at all has a home of that name.
func (c *Client) NameIsFree(ctx context.Context, h declare.Home, name string) (bool, error) {
	question := values.Format(values.Block{"name": name, "type": h.Type})
	_, reply, err := c.Send(ctx, http.MethodPost, c.URL(c.providers()+"/"+path.Dir(h.Type)+"/checkNameAvailability", h.APIVersion), []byte(question))
	var answer struct{ NameAvailable bool }
	return json.Unmarshal(reply, &answer) == nil && answer.NameAvailable, err
}

// AwaitGone returns once Azure says that a resource does not exist, or ctx ends.
func (c *Client) AwaitGone(ctx context.Context, id, apiVersion string) {
	_ = wait.PollUntilContextCancel(ctx, gonePoll, false, func(ctx context.Context) (bool, error) {
		t := &trace.Trace{Reading: true}
		_, _, err := c.Send(t.Context(ctx), http.MethodGet, c.URL(id, apiVersion), nil)
		return err != nil && t.Gone(id), nil
	})
}
