package kinds

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/family"
)

// configKinds are the family's own kinds of configuration, and then Entra's.
var configKinds = slices.Concat(configuration.Kinds(family.Domain), configuration.Kinds(family.EntraDomain))

// configs are the family's kinds that manage nothing, and whether each is namespaced.
var configs = func() map[schema.GroupKind]bool {
	all := map[schema.GroupKind]bool{}
	for _, of := range configKinds {
		all[of.GVK().GroupKind()], all[of.UsageKind().GroupKind()] = of.IsTenant(), of.Namespaced
	}
	return all
}()

// Configs returns the kinds of configuration.
func Configs() (all []schema.GroupKind) {
	for _, of := range configKinds {
		all = append(all, of.GVK().GroupKind())
	}
	return all
}

// InFamily reports whether a kind's group is one of the family's form.
func InFamily(gk schema.GroupKind) bool {
	_, _, ok := family.ParseGroup(gk.Group)
	return ok
}

// IsConfig reports whether a kind is one of the family's configurations or their usages.
func IsConfig(gk schema.GroupKind) bool {
	_, ok := configs[gk]
	return ok
}

// IsManaged reports whether a kind is, or would be, a managed resource of the family.
func IsManaged(gk schema.GroupKind) bool { return InFamily(gk) && !IsConfig(gk) }

// IsNamespaced reports whether objects of one of the family's kinds have a namespace.
func IsNamespaced(gk schema.GroupKind) bool {
	if namespaced, ok := configs[gk]; ok {
		return namespaced
	}
	_, namespaced, _ := family.ParseGroup(gk.Group)
	return namespaced
}

// A Key names an object, whatever its version.
type Key struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// NewKey returns a Key, without the namespace if the family's kind has none.
func NewKey(gk schema.GroupKind, namespace, name string) Key {
	if InFamily(gk) && !IsNamespaced(gk) {
		namespace = ""
	}
	return Key{Group: gk.Group, Kind: gk.Kind, Namespace: namespace, Name: name}
}

// KeyOf returns an object's Key.
func KeyOf(o *unstructured.Unstructured) Key {
	return NewKey(o.GroupVersionKind().GroupKind(), o.GetNamespace(), o.GetName())
}

// KeyOfConfig returns a configuration's Key.
func KeyOfConfig(ref configuration.Ref) Key {
	return NewKey(ref.GVK().GroupKind(), ref.Namespace, ref.Name)
}

// GroupKind returns the object's kind.
func (k Key) GroupKind() schema.GroupKind { return schema.GroupKind{Group: k.Group, Kind: k.Kind} }

func (k Key) String() string {
	if k.Namespace == "" {
		return k.Kind + " " + k.Name
	}
	return k.Kind + " " + k.Namespace + "/" + k.Name
}

// Compare orders keys as reports list them.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Namespace, other.Namespace), cmp.Compare(k.Kind, other.Kind), cmp.Compare(k.Name, other.Name), cmp.Compare(k.Group, other.Group))
}
