package generator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/generator/plugged"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// A Plugin is a Terraform provider that runs as a process.
type Plugin struct {
	Driver driver.Driver
	// Resources names all that it has, and Schemas is what its member is to be built with.
	Resources []string
	Schemas   []byte
	// Prose returns its descriptions of a resource's fields, by path.
	Prose func(resource string) map[string]string
}

// addEntra adds the member that runs azuread's plugin, which ships every one of its resources.
func (r *run) addEntra() error {
	declared := r.Family.Entra
	var mistakes []error
	for _, resource := range r.Entra.Resources {
		if !slices.ContainsFunc(declared.Resources, func(d declare.Declaration) bool { return d.Resource == resource }) {
			mistakes = append(mistakes, fmt.Errorf("%s is not declared; add it to config/%s", resource, family.Entra))
		}
	}
	if declared.Resources == nil {
		return errors.Join(mistakes...)
	}
	m, kinds, err := plugged.Build(family.Entra, family.EntraDomain, declared, r.Entra.Driver)
	if err = errors.Join(append(mistakes, err)...); err != nil {
		return err
	}
	for _, k := range kinds {
		r.kinds[k.Resource], r.entries[k.Resource], r.derived[k.Resource] = k, k.Entry, m.Derived[k.Resource]
	}
	slices.SortFunc(kinds, func(a, b *kind.Kind) int {
		return cmp.Or(strings.Compare(a.Group, b.Group), strings.Compare(a.Name, b.Name))
	})
	after := slices.IndexFunc(r.members, func(m member) bool { return m.Name != family.Root && m.Name > family.Entra })
	if after < 0 {
		after = len(r.members)
	}
	r.members = slices.Insert(r.members, after, member{Name: family.Entra, Kinds: kinds, Plugged: true})
	return nil
}
