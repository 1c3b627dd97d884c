package generator

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/generator/vet"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

func (r *run) buildKinds() error {
	var mistakes []error
	byMember := map[string][]*kind.Kind{}
	r.kinds = map[string]*kind.Kind{}
	of := &kind.Family{Index: slices.Collect(maps.Values(r.entries)), Conventions: r.Family.Conventions}
	for _, d := range r.Family.Resources {
		k, err := kind.Build(d.With(r.derived[d.Resource]), of, r.Driver)
		if err != nil {
			mistakes = append(mistakes, err)
			continue
		}
		mistakes = append(mistakes, r.checkTargets(k)...)
		mistakes = append(mistakes, vet.Secrecy(k)...)
		r.kinds[k.Resource] = k
		byMember[k.Member] = append(byMember[k.Member], k)
	}
	services := slices.DeleteFunc(slices.Sorted(maps.Keys(byMember)), func(n string) bool { return n == family.Root })
	for _, name := range append([]string{family.Root}, services...) {
		kinds := byMember[name]
		slices.SortFunc(kinds, func(a, b *kind.Kind) int { return strings.Compare(a.Name, b.Name) })
		r.members = append(r.members, member{Name: name, Kinds: kinds})
	}
	return errors.Join(mistakes...)
}

// checkTargets checks what only the generator can: a provider has no schema
// of another package's kinds.
func (r *run) checkTargets(k *kind.Kind) []error {
	var mistakes []error
	for _, c := range k.Declared.Closures {
		for _, resource := range slices.Concat(c.Successors, []string{c.Target}) {
			if resource != "" && r.Resources[resource] == nil {
				mistakes = append(mistakes, kind.Mistake(k.Declared, "what can't be created is declared with %s, which azurerm does not have; correct the name", resource))
			}
		}
	}
	for f := range k.Fields.All() {
		ref := f.Ref
		if ref != nil && ref.Resource == "" {
			if i := slices.IndexFunc(k.Family.Index, func(e kind.Entry) bool { return e.Member == ref.Member && e.Name == ref.Kind }); i >= 0 {
				mistakes = append(mistakes, kind.Mistake(k.Declared, "the OutsideRef on %q names a kind that ships; use Ref with %s", f.Path, k.Family.Index[i].Resource))
			}
		}
		if ref == nil || ref.Resource == "" {
			continue
		}
		if fault := r.readingFault(f); fault != "" {
			mistakes = append(mistakes, kind.Mistake(k.Declared, "the reference on %q reads %q, %s", f.Path, f.Ref.Reads, fault))
		}
	}
	return mistakes
}

// readingFault says what speaks against what a field's reference reads, or returns "".
func (r *run) readingFault(f *kind.Field) string {
	ref, secret := f.Ref, false
	if ref.Reads != declare.ReadID && ref.Reads != declare.ReadName {
		first, _, _ := strings.Cut(ref.Reads, ".")
		s := r.Resources[ref.Resource].SchemaMap()[first]
		if s == nil {
			return fmt.Sprintf("which %s does not have in its status; read one of its attributes, ReadID or ReadName", ref.Resource)
		}
		secret = s.Sensitive || r.conceals(ref.Resource, ref.Reads)
	}
	switch {
	case secret && !f.Sensitive:
		return fmt.Sprintf("which %s does not have in its status, as it is a secret; declare Sensitive(%q), or remove the reference", ref.Resource, f.Path)
	case !secret && f.Sensitive:
		return "but no reference fills a sensitive field; remove the reference"
	}
	return ""
}

func (r *run) conceals(resource, path string) bool {
	return slices.ContainsFunc(r.Family.Resources, func(d declare.Declaration) bool {
		return d.Resource == resource && d.Fields[path] != nil && d.Fields[path].Secrecy == declare.Credential
	})
}
