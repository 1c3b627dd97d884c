// Package plugged makes a member of the resources that are declared for a Terraform plugin.
package plugged

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/providerazure/provider-azure/internal/generator/vet"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

var (
	serviceName = regexp.MustCompile(`^[a-z][a-z0-9]*$`)
	kindName    = regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,58}$`)
	// placeholder gives the field of one in a template or a clue.
	placeholder = regexp.MustCompile(`\{([^{}:*]*)[^{}]*\}`)
)

// Build returns the member whose API groups end in a domain, and its kinds. The error lists every mistake, each with its fix.
func Build(name, domain string, of declare.Plugged, schemas kind.SchemaSource) (m kind.Member, kinds []*kind.Kind, err error) {
	m = kind.Member{Name: name, Family: kind.Family{Conventions: of.Conventions}, Declared: of.Resources, Derived: map[string]declare.Derived{}}
	if err := checkMember(domain, of); err != nil {
		return m, nil, err
	}
	if m.Family.Index, err = index(name, domain, of.Resources); err != nil {
		return m, nil, err
	}
	var mistakes []error
	byResource := map[string]*kind.Kind{}
	for _, d := range of.Resources {
		k, err := kind.Build(d, &m.Family, schemas)
		if mistakes = append(mistakes, err); err == nil {
			kinds, byResource[d.Resource], mistakes = append(kinds, k), k, slices.Concat(mistakes, vet.Secrecy(k), checkIdentity(k))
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

func checkMember(domain string, of declare.Plugged) error {
	switch _, split, _ := family.Split("service." + domain); {
	case split != domain || len(validation.IsDNS1123Subdomain(domain)) > 0:
		return fmt.Errorf(`the domain %q can't end API groups; give three lower-case labels, such as aws.upbound.io, and not "m" as the first`, domain)
	case len(of.Resources) == 0:
		return errors.New("no resource is declared; add one")
	case len(of.Conventions.Homes) > 0:
		return errors.New("the conventions have a Home, which only Resource Manager can find; remove it")
	}
	return nil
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

// checkIdentity demands that whatever finds a resource is known before its create, and may be shown.
// With azurerm, a rehearsal would tell.
func checkIdentity(k *kind.Kind) (mistakes []error) {
	identity := k.Declared.Identity
	check := func(user, path string) {
		switch f := k.Fields.Find(path); {
		case f == nil || !f.Argument || f.IsBlock():
			mistakes = append(mistakes, kind.Mistake(k.Declared, "%s names %q, which is no argument of the resource; name one that it has, or use AssignedAfter or AssignedID without it", user, path))
		case f.Sensitive:
			mistakes = append(mistakes, kind.Mistake(k.Declared, "%s names %q, which is sensitive and would show in messages; name another argument", user, path))
		}
	}
	for _, text := range identity.Templates {
		for _, m := range placeholder.FindAllStringSubmatch(text, -1) {
			check("the ID template "+text, m[1])
		}
	}
	for _, m := range placeholder.FindAllStringSubmatch(identity.Clue, -1) {
		check("LookFor", m[1])
	}
	if identity.Lookup != nil {
		for _, path := range identity.Lookup.By {
			check("FoundBy", path)
		}
	}
	return mistakes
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
