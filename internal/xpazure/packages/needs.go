// Package packages works out which packages and kinds some manifests need.
package packages

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// A Package is one that the manifests need.
type Package struct {
	Name string `json:"name"`
	// Kinds are the names of the CRDs used. "*" stands for a kind that a template computes.
	Kinds []string `json:"kinds"`
}

// Needs are the packages that some manifests need, the family's first.
type Needs struct {
	Packages []Package `json:"packages"`
	// Outside are the kinds that references name and the family does not ship.
	Outside []string `json:"outside,omitempty"`
}

// Of returns what objects need: their own kinds, the kinds that they refer to,
// and the kinds that Compositions and other wrappers hold.
func Of(set kinds.Set, objects []manifest.Object) (Needs, error) {
	c := collector{set: set, crds: map[string]sets.Set[string]{}, outside: sets.New[string]()}
	var errs []error
	for _, o := range objects {
		if err := c.object(o.Unstructured); err != nil {
			errs = append(errs, &manifest.Error{File: o.File, Line: o.Line, Err: err})
		}
	}
	needs := Needs{Packages: []Package{}, Outside: sets.List(c.outside)}
	if len(c.crds) > 0 {
		for _, member := range append([]string{family.Root}, sets.List(sets.KeySet(c.crds).Delete(family.Root))...) {
			needs.Packages = append(needs.Packages, Package{Name: family.Package(member), Kinds: sets.List(c.crds[member])})
		}
	}
	return needs, errors.Join(errs...)
}

// Print writes the packages' names, one a line.
func (n Needs) Print(out console.Printer) {
	for _, p := range n.Packages {
		out.Line(console.Plain, "%s", p.Name)
	}
}

type collector struct {
	set kinds.Set
	// crds are by member.
	crds    map[string]sets.Set[string]
	outside sets.Set[string]
}

func (c collector) add(member string, crds ...string) {
	if c.crds[member] == nil {
		c.crds[member] = sets.New[string]()
	}
	c.crds[member].Insert(crds...)
}

// addKind reports whether the family ships the kind.
func (c collector) addKind(gk schema.GroupKind) bool {
	entry, _, ok := catalog.Find(gk)
	switch {
	case ok:
		c.add(entry.Member, entry.Plural+"."+gk.Group)
	case kinds.IsConfig(gk):
		// It is no managed resource, so it needs no activation.
		member, _, _ := family.ParseGroup(gk.Group)
		c.add(member)
	default:
		return false
	}
	return true
}

func (c collector) object(o *unstructured.Unstructured) error {
	gk := o.GroupVersionKind().GroupKind()
	if !kinds.InFamily(gk) {
		return c.within(o.Object["spec"], strings.HasSuffix(gk.Group, ".crossplane.io"))
	}
	if c.addKind(gk) && kinds.IsConfig(gk) {
		return nil
	}
	k, err := c.set.Find(gk)
	if err != nil {
		return err
	}
	for _, link := range kinds.Links(k, o) {
		// Where several kinds may be meant, the target's own manifest names the package.
		if target, certain := c.set.Target(link); certain && !c.addKind(target.GroupKind()) {
			c.outside.Insert(target.GroupKind().String())
		}
	}
	return nil
}

// within finds objects at any depth of v, and if asked in its strings too.
func (c collector) within(v any, templates bool) error {
	var errs []error
	switch v := v.(type) {
	case map[string]any:
		if o := (&unstructured.Unstructured{Object: v}); kinds.InFamily(o.GroupVersionKind().GroupKind()) {
			return c.object(o)
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if key != "description" {
				errs = append(errs, c.within(v[key], templates))
			}
		}
	case []any:
		for _, item := range v {
			errs = append(errs, c.within(item, templates))
		}
	case string:
		if templates {
			return c.template(v)
		}
	}
	return errors.Join(errs...)
}

func (c collector) template(text string) error {
	var errs []error
	for _, gk := range mentions(text) {
		member, namespaced, _ := family.ParseGroup(gk.Group)
		switch {
		case gk.Kind == "" && slices.ContainsFunc(catalog.Entries(), func(e kind.Entry) bool { return e.GVK(namespaced).Group == gk.Group }):
			c.add(member, "*."+gk.Group)
		case gk.Kind == "" && gk.Group == family.Group(family.Entra, namespaced):
			c.add(member) // The group has only configurations, and its wildcard would activate all of Entra's kinds.
		case gk.Kind == "":
			errs = append(errs, fmt.Errorf("this family has no package for %s", gk.Group))
		case !c.addKind(gk):
			errs = append(errs, kinds.Unknown(gk))
		}
	}
	return errors.Join(errs...)
}
