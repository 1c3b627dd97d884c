// Package catalog knows every kind of the family by name, and builds the kinds
// of one member at a time.
package catalog

import (
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	k8sschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/config"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// A Loader returns the azurerm resources that a member's kinds are made of.
type Loader = func() (map[string]*schema.Resource, error)

// Entries returns every shipped kind.
func Entries() []kind.Entry { return slices.Clone(entries) }

// Declarations returns what is declared of every shipped kind, with what the
// generator has derived.
func Declarations() []declare.Declaration {
	all := config.Get().Resources
	for i, d := range all {
		all[i] = d.With(derived[d.Resource])
	}
	return all
}

// Find returns the shipped kind of that group and name.
func Find(gk k8sschema.GroupKind) (entry kind.Entry, namespaced, ok bool) {
	member, namespaced, _ := family.ParseGroup(gk.Group)
	i := slices.IndexFunc(entries, func(e kind.Entry) bool { return e.Member == member && e.Name == gk.Kind })
	if i < 0 {
		return kind.Entry{}, false, false
	}
	return entries[i], namespaced, true
}

// Load builds a member's kinds.
func Load(member string, load Loader) ([]*kind.Kind, error) {
	resources, err := load()
	if err != nil {
		return nil, fmt.Errorf("cannot load azurerm's resources: %w", err)
	}
	from := kind.Sources{Resources: resources, Entries: map[string]kind.Entry{}}
	for _, e := range entries {
		from.Entries[e.Resource] = e
	}
	var kinds []*kind.Kind
	for _, d := range config.Get().Resources {
		if from.Entries[d.Resource].Member != member {
			continue
		}
		k, err := kind.Build(d.With(derived[d.Resource]), from)
		if err != nil {
			return nil, err
		}
		kinds = append(kinds, k)
	}
	return kinds, nil
}
