// Package kind joins a driver's schema of a resource with its declaration into
// the one model that the generator, the controller and xpazure share.
package kind

import (
	"strings"
	"sync"

	k8sschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
)

// The API versions. Namespaced kinds have only the first.
const (
	V1Beta1 = "v1beta1"
	V1Beta2 = "v1beta2"
)

// An Entry is a shipped resource's place in the API.
type Entry struct {
	// Resource is azurerm's name for it.
	Resource string
	// Member is the package that owns it.
	Member       string
	Name, Plural string
	TwoVersions  bool
}

// GVK returns the stored version of the kind in one scope.
func (e Entry) GVK(namespaced bool) k8sschema.GroupVersionKind {
	version := V1Beta1
	if e.TwoVersions && !namespaced {
		version = V1Beta2
	}
	return k8sschema.GroupVersionKind{Group: family.Group(e.Member, namespaced), Version: version, Kind: e.Name}
}

// A Kind is a managed resource kind, in both scopes.
type Kind struct {
	Entry
	// Declared is what config/ says of it.
	Declared declare.Declaration
	Family   *Family
	// Immutable says that the resource is known to have no update at all.
	Immutable bool
	// Fields are the top-level fields, former ones included.
	Fields Fields

	templates []template
	// inAzure is nil unless it is declared.
	inAzure template
	paired  sync.Once
	rivals  map[*Field][]*Field
}

// Singular is the kind's lower-case name.
func (e Entry) Singular() string { return strings.ToLower(e.Name) }
