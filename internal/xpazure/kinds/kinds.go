// Package kinds gives xpazure the kinds of the whole family. It builds a
// member's kinds only when one of them is asked for.
package kinds

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/config/dropped"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/xpazure/spelling"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// A Set loads each member's kinds once. It is safe for concurrent use.
type Set struct {
	azurerm driver.Driver
	entra   Plugin
	members map[string]func() ([]*kind.Kind, error)
}

// NewSet returns the Set of all members. Its kinds tolerate unknown values, if azurerm's driver does.
func NewSet(azurerm driver.Driver, entra Plugin) Set {
	s := Set{azurerm: azurerm, entra: entra, members: map[string]func() ([]*kind.Kind, error){}}
	for name, member := range catalog.Members {
		s.members[name] = sync.OnceValues(func() ([]*kind.Kind, error) {
			m := member()
			m.Family.Index = catalog.Entries() // There may be no cluster to ask for the others.
			all, err := m.Build(s.Driver(name))
			for _, k := range all {
				unknown.Tolerate(k)
			}
			return all, err
		})
	}
	return s
}

// Find returns a managed kind. Its error suggests the kind that was meant.
func (s Set) Find(gk schema.GroupKind) (*kind.Kind, error) {
	member, namespaced, _ := family.ParseGroup(gk.Group)
	if load := s.members[member]; load != nil {
		all, err := load()
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(all, func(k *kind.Kind) bool { return k.Name == gk.Kind && k.GVK(namespaced).Group == gk.Group }); i >= 0 {
			return all[i], nil
		}
	}
	return nil, Unknown(gk)
}

// Siblings returns the kinds of the member that has one which was found.
func (s Set) Siblings(k *kind.Kind) []*kind.Kind {
	all, _ := s.members[k.Member]() // It has loaded them before.
	return all
}

// OfResourceManager returns every kind but Entra's, in the catalog's order.
func (s Set) OfResourceManager() ([]*kind.Kind, error) {
	var all []*kind.Kind
	for _, entry := range catalog.Entries() {
		if entry.Member == family.Entra {
			continue
		}
		k, err := s.Find(entry.GVK(false).GroupKind())
		if err != nil {
			return nil, err
		}
		all = append(all, k)
	}
	return all, nil
}

// Unknown explains that the family has no such kind.
func Unknown(gk schema.GroupKind) error {
	member, _, _ := family.ParseGroup(gk.Group)
	if k, ok := dropped.Find(member, gk.Kind); ok {
		return fmt.Errorf("this family has no kind %s in %s: %s", gk.Kind, gk.Group, k.Explain(catalog.Entries()))
	}
	return fmt.Errorf("this family has no kind %s in %s%s", gk.Kind, gk.Group, spelling.Hint(meant(gk)))
}

// meant returns the apiVersion that has a kind of the name, else the kind of the group that is spelt most like it, else "".
func meant(gk schema.GroupKind) string {
	_, domain, namespaced := family.Split(gk.Group)
	var all []schema.GroupVersionKind
	for _, entry := range catalog.Entries() {
		all = append(all, entry.GVK(namespaced))
	}
	// Only the namespaced scope has a ClusterProviderConfig, so the other scope's come too, but last.
	for _, scope := range []bool{namespaced, !namespaced} {
		for _, of := range configKinds {
			if of.Namespaced == scope {
				all = append(all, of.GVK(), of.UsageKind())
			}
		}
	}
	var siblings, near, far []string
	for _, gvk := range all {
		switch _, its, _ := family.Split(gvk.Group); {
		case gvk.Group == gk.Group:
			siblings = append(siblings, gvk.Kind)
		case gvk.Kind == gk.Kind && its == domain:
			near = append(near, gvk.GroupVersion().String())
		case gvk.Kind == gk.Kind:
			far = append(far, gvk.GroupVersion().String())
		}
	}
	if elsewhere := slices.Concat(near, far); len(elsewhere) > 0 {
		return "apiVersion " + cmp.Or(spelling.Closest(gk.WithVersion(kind.V1Beta1).GroupVersion().String(), near), elsewhere[0])
	}
	return spelling.Closest(gk.Kind, siblings)
}
