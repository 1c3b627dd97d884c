// Package kind joins a driver's schema of a resource with its declaration into
// the one model that the generator, the controller and xpazure share.
package kind

import (
	"cmp"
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
	// Resource is its Terraform provider's name for it.
	Resource string
	// Member is the package that owns it. Group is its API group in the cluster
	// scope, unless that is the member's one.
	Member, Group string
	Name, Plural  string
	TwoVersions   bool
}

// GVK returns the stored version of the kind in one scope.
func (e Entry) GVK(namespaced bool) k8sschema.GroupVersionKind {
	version := V1Beta1
	if e.TwoVersions && !namespaced {
		version = V1Beta2
	}
	return k8sschema.GroupVersionKind{Group: GroupOf(e.Member, e.Group, namespaced), Version: version, Kind: e.Name}
}

// GroupOf returns, in one scope, the API group of an Entry or of a reference's target.
func GroupOf(member, group string, namespaced bool) string {
	if group == "" {
		return family.Group(member, namespaced)
	}
	return family.InScope(group, namespaced)
}

// Service is the first label of the kind's API group, or the member that has the domain itself.
func (e Entry) Service() string {
	service, _, _ := family.Split(e.Group)
	return cmp.Or(service, e.Member)
}

// Provider names the Terraform provider that has the resource.
func (e Entry) Provider() string {
	name, _, _ := strings.Cut(e.Resource, "_")
	return name
}

// FileName tells the kind from the others of its member.
func (e Entry) FileName() string {
	if e.Group == "" {
		return e.Singular()
	}
	return e.Service() + "-" + e.Singular()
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
	// Tenants are the fields, at any depth, that take the configuration's tenant.
	Tenants []*Field

	templates []template
	// inAzure is nil unless it is declared.
	inAzure template
	paired  sync.Once
	rivals  map[*Field][]*Field
}

// Singular is the kind's lower-case name.
func (e Entry) Singular() string { return strings.ToLower(e.Name) }
