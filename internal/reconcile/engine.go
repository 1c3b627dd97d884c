// Package reconcile decides what one object needs done in Azure, and does it.
// Assess only reads, and is all that a plan is; Apply carries an assessment
// out. The engine keeps nothing about an object between calls.
package reconcile

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// retention is how long the clients of an unused identity are kept.
const retention = time.Hour

// Azurerm is azurerm's clients for one identity.
type Azurerm interface {
	// Meta returns the last argument of a resource's functions, for one call.
	// With overwrite, a create goes ahead although the resource exists. A
	// subscription that is not empty takes the place of the configured one.
	Meta(ctx context.Context, overwrite bool, subscription string) (any, error)
	// Forget drops a storage account or vault from azurerm's global caches.
	Forget(name string)
	// Prime puts the storage account, vault or HSM with an ID into those caches,
	// and returns the subscription in which they have it.
	Prime(ctx context.Context, id string) (subscription string, err error)
	// Search looks for one by its name, in those caches and then in the
	// configured subscription. The collection is what precedes the name in its ID.
	Search(ctx context.Context, collection, name string) (found bool, err error)
	// SoftDeleted reports whether a deleted resource holds the name of one that is
	// to be created. If so, it gives the switch under spec.features that recovers it.
	SoftDeleted(ctx context.Context, resource, id, location string) (feature string, on bool, err error)
	// ResourceProviders lists the set that the configuration wants registered.
	ResourceProviders() []string
}

// A Connector builds azurerm's clients, which must send requests through rt.
type Connector func(id *credentials.Identity, rt http.RoundTripper) (Azurerm, error)

// Options set an Engine up.
type Options struct {
	Connect Connector
	// Transport returns the transport for a principal's requests.
	Transport func(principal string) http.RoundTripper
	// AllowTenantFiles lets namespaced objects name files of this process.
	AllowTenantFiles bool
}

// An Engine keeps one Connection for each identity. It is safe for concurrent use.
type Engine struct {
	options Options
	names   names
	// standIns has a *sync.Mutex for the key of each stand-in that a rotation has used.
	standIns sync.Map

	mu          sync.Mutex
	connections map[string]*Connection
}

// New returns an Engine.
func New(o Options) *Engine {
	return &Engine{options: o, connections: map[string]*Connection{}}
}

// A Connection is the way to Azure for one identity. It is safe for concurrent use.
type Connection struct {
	Identity *credentials.Identity

	engine    *Engine
	azurerm   func() (Azurerm, error)
	transport http.RoundTripper
	// endpoint is Resource Manager's URL, without a final slash.
	endpoint string
	ambient  kind.Ambient
	accounts *cache.Expiring // storage account name to ID
	used     time.Time

	registering sync.Mutex
	registered  bool
}

// Connect returns an identity's Connection. It makes no request.
func (e *Engine) Connect(id *credentials.Identity) (*Connection, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	c := e.connections[id.Key]
	if c == nil {
		endpoint, ok := id.Environment.ResourceManager.Endpoint()
		if !ok {
			return nil, fmt.Errorf("the cloud %s has no Resource Manager endpoint", id.Environment.Name)
		}
		c = &Connection{
			Identity: id, engine: e, endpoint: strings.TrimSuffix(*endpoint, "/"), ambient: ambient(id), accounts: cache.NewExpiring(),
			transport: trace.Transport{Next: id.Transport(e.options.Transport(id.TenantID + "/" + id.ClientID))},
		}
		c.azurerm = sync.OnceValues(func() (Azurerm, error) { return e.options.Connect(id, c.transport) })
		maps.DeleteFunc(e.connections, func(_ string, old *Connection) bool { return time.Since(old.used) > retention })
		e.connections[id.Key] = c
	}
	c.used = time.Now()
	return c, nil
}

// Ambient returns the parts of IDs that the identity gives.
func (c *Connection) Ambient() kind.Ambient { return c.ambient }

func ambient(id *credentials.Identity) kind.Ambient {
	a := kind.Ambient{Subscription: id.SubscriptionID}
	if suffix, ok := id.Environment.Storage.DomainSuffix(); ok {
		a.StorageSuffix = *suffix
	}
	if suffix, ok := id.Environment.KeyVault.DomainSuffix(); ok {
		a.VaultSuffix = *suffix
	}
	if hsm := id.Environment.ManagedHSM; hsm != nil {
		if suffix, ok := hsm.DomainSuffix(); ok {
			a.HSMSuffix = *suffix
		}
	}
	return a
}
