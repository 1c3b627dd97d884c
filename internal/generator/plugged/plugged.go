// Package plugged makes a member of the resources that are declared for a Terraform plugin.
package plugged

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"

	"github.com/providerazure/provider-azure/internal/generator/vet"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

var (
	serviceName = regexp.MustCompile(`^[a-z][a-z0-9]*$`)
	kindName    = regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,58}$`)
)

// Build returns the member whose API groups end in a domain, and its kinds. The error lists every mistake, each with its fix.
func Build(name, domain string, of declare.Plugged, schemas kind.SchemaSource) (m kind.Member, kinds []*kind.Kind, err error) {
	m = kind.Member{Name: name, Family: kind.Family{Conventions: of.Conventions}, Declared: of.Resources, Derived: map[string]declare.Derived{}}
	if m.Family.Index, err = index(name, domain, of.Resources); err != nil {
		return m, nil, err
	}
	var mistakes []error
	byResource := map[string]*kind.Kind{}
	for _, d := range of.Resources {
		k, err := kind.Build(d, &m.Family, schemas)
		if mistakes = append(mistakes, err); err == nil {
			kinds, byResource[d.Resource], mistakes = append(kinds, k), k, append(mistakes, vet.Secrecy(k)...)
		}
	}
	if err := errors.Join(mistakes...); err != nil {
		return m, nil, err
	}
	pairs := map[string][]declare.Pair{}
	for _, k := range kinds {
		mistakes = append(mistakes, checkReferences(k, byResource)...)
		for _, p := range k.Declared.Pairs {
			p, err := completed(p, k, byResource[p.Parent])
			pairs[p.Parent], pairs[p.Child], mistakes = append(pairs[p.Parent], p), append(pairs[p.Child], p), append(mistakes, err)
		}
	}
	for _, k := range kinds {
		m.Derived[k.Resource], k.Declared.Pairs = declare.Derived{Pairs: pairs[k.Resource]}, pairs[k.Resource]
	}
	return m, kinds, errors.Join(mistakes...)
}

func index(member, domain string, declarations []declare.Declaration) (entries kind.Index, _ error) {
	var mistakes []error
	for _, d := range declarations {
		e := kind.Entry{Resource: d.Resource, Member: member, Group: d.Service + "." + domain, Name: d.Kind, TwoVersions: d.TwoVersions}
		e.Plural = cmp.Or(d.Plural, flect.Pluralize(e.Singular()))
		clashes := func(other kind.Entry) bool {
			return other.Resource == e.Resource || (other.Group == e.Group && (other.Singular() == e.Singular() || other.Plural == e.Plural))
		}
		if !serviceName.MatchString(d.Service) || !kindName.MatchString(d.Kind) {
			mistakes = append(mistakes, kind.Mistake(d, "it needs In(service, kind), with lower-case letters for one and CamelCase of at most 59 characters for the other"))
		} else if i := slices.IndexFunc(entries, clashes); i >= 0 {
			mistakes = append(mistakes, kind.Mistake(d, "it has the resource or the kind of the declaration of %s; merge the two, or rename one", entries[i].Resource))
		}
		entries = append(entries, e)
	}
	return entries, errors.Join(mistakes...)
}

func checkReferences(k *kind.Kind, kinds map[string]*kind.Kind) (mistakes []error) {
	for f := range k.Fields.All() {
		if ref := f.Ref; ref != nil && ref.Resource != "" && ref.Reads != declare.ReadName {
			if read := kinds[ref.Resource].Fields.Find(ref.Reads); read == nil || read.Sensitive {
				mistakes = append(mistakes, kind.Mistake(k.Declared,
					"the reference on %q reads %q, which %s does not have in its status; read one of its attributes, ReadID or ReadName", f.Path, ref.Reads, ref.Resource))
			}
		}
	}
	return mistakes
}

// completed returns a pair with the collection of its parent, which may be nil.
func completed(p declare.Pair, child, parent *kind.Kind) (declare.Pair, error) {
	if parent != nil && parent.Declared.Identity.Prefix != nil {
		p.Under = strings.Trim(*parent.Declared.Identity.Prefix, "/")
	}
	if p.Under == "" {
		return p, kind.Mistake(child.Declared, "%s can't be its parent: it is no resource of the plugin whose IDs are AssignedAfter a collection; remove the declaration", p.Parent)
	}
	return p, vet.Pair(p, parent, child)
}
