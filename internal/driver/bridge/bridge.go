// Package bridge links azurerm into the sdk driver. It is apart from that so that
// the driver compiles without azurerm.
package bridge

import (
	"cmp"
	"context"
	"io"
	"log"
	"net/http"
	"reflect"
	"sync"

	"github.com/hashicorp/go-azure-sdk/sdk/auth"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"
	azurerm "github.com/hashicorp/terraform-provider-azurerm/crossplane"
	"golang.org/x/oauth2"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/model/version"
)

// connect silences the standard logger, to which
// azurerm writes whole requests and replies, keys included.
func connect(id *credentials.Identity, rt http.RoundTripper) (sdk.Azurerm, error) {
	log.SetOutput(io.Discard)
	wanted := id.Spec.Features.ResourceProviders
	providers, err := azurerm.ResourceProviders(cmp.Or(wanted.Registrations, "none"))
	if err != nil {
		return nil, err
	}
	c := &client{id: id, providers: providers, settings: azurerm.Settings{
		Environment: id.Environment, SubscriptionID: id.SubscriptionID, TenantID: id.TenantID, ClientID: id.ClientID, ObjectID: id.ObjectID,
		Transport: rt, Features: features(id.Spec.Features), Product: "crossplane-provider-azure-" + version.Version,
		RecoverWorkspaces: id.Spec.Features.LogAnalyticsWorkspace.RecoverSoftDeleted,
		Authorizer: func(api environments.Api) (auth.Authorizer, error) {
			source, err := id.Authorizer(api)
			return untraced{source}, err
		},
	}}
	_, err = c.current()
	return c, err
}

type client struct {
	id        *credentials.Identity
	providers []string

	mu       sync.Mutex
	settings azurerm.Settings
	built    *azurerm.Client
}

// current builds the clients again when the token file has changed that
// storageUseAzureAD signs in with: azurerm keeps the content, not the path.
func (c *client) current() (*azurerm.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	settings := c.settings
	if c.id.Spec.StorageUseAzureAD {
		storage, err := c.id.SDKCredentials()
		if err != nil {
			return nil, err
		}
		settings.StorageCredentials = &storage
	}
	if c.built == nil || !reflect.DeepEqual(settings.StorageCredentials, c.settings.StorageCredentials) {
		built, err := azurerm.NewClient(settings)
		if err != nil {
			return nil, err
		}
		c.built, c.settings = built, settings
	}
	return c.built, nil
}

func (c *client) Meta(ctx context.Context, overwrite bool, subscription string) (any, error) {
	built, err := c.current()
	if err != nil {
		return nil, err
	}
	return built.Meta(ctx, overwrite, subscription), nil
}

// last returns the clients that were built most recently.
func (c *client) last() *azurerm.Client {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.built
}

func (c *client) Forget(name string) { c.last().Forget(name) }

func (c *client) Prime(ctx context.Context, id string) (string, error) {
	return c.last().Prime(ctx, id)
}

func (c *client) Search(ctx context.Context, collection, name string) (bool, error) {
	return c.last().Search(ctx, collection, name)
}

func (c *client) SoftDeleted(ctx context.Context, lookup, id string, arguments values.Block) (feature string, on bool, err error) {
	return c.last().SoftDeleted(ctx, lookup, id, arguments)
}

func (c *client) ResourceProviders() []string { return c.providers }

// untraced keeps token requests out of the trace of the call that needs them.
type untraced struct{ auth.Authorizer }

func (u untraced) Token(ctx context.Context, req *http.Request) (*oauth2.Token, error) {
	return u.Authorizer.Token(trace.Untraced(ctx), req)
}
