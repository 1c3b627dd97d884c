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
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// A Package is one that the manifests need.
type Package struct {
	Name string `json:"name"`
	// Kinds are the names of the CRDs used. "*" stands for kinds that cannot be told.
	Kinds []string `json:"kinds"`
}

// Needs are the packages that some manifests need, the family's first.
type Needs struct {
	Packages []Package `json:"packages"`
	// Outside are the kinds that references name and the family does not ship.
	Outside []string `json:"outside,omitempty"`
	// Unresolved is what may need more, and cannot be told offline.
	Unresolved []Gap `json:"unresolved,omitempty"`
}

// A Gap is a source, a dependency or a kind that could not be resolved.
type Gap struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func (g Gap) String() string {
	return (&manifest.Error{File: g.File, Line: g.Line, Err: errors.New("note: " + g.Message)}).Error()
}

// Of returns what objects and the sources of functions need: their own kinds, the
// kinds that they refer to, the kinds that Compositions and other wrappers hold,
// and the packages that Configurations depend on.
func Of(set kinds.Set, objects []manifest.Object, sources ...Source) (Needs, error) {
	c := &collector{
		set: set, crds: map[string]sets.Set[string]{}, outside: sets.New[string](),
		dependedOn: map[string]place{}, described: described(objects), folders: foldersOf(sources),
	}
	var errs []error
	for _, o := range objects {
		at := place{object: o}
		if err := errors.Join(c.object(o.Unstructured, at), c.dependencies(at)); err != nil {
			errs = append(errs, &manifest.Error{File: o.File, Line: o.Line, Err: err})
		}
	}
	for _, source := range sources {
		for _, m := range mentions(source.Text) {
			line := manifest.Object{File: source.File, Line: m.line}
			if err := c.mention(m, place{object: line}); err != nil {
				errs = append(errs, &manifest.Error{File: line.File, Line: line.Line, Err: err})
			}
		}
	}
	c.activateDependencies()
	needs := Needs{Packages: []Package{}, Outside: sets.List(c.outside), Unresolved: c.gaps}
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
	gaps    []Gap
	// dependedOn has the first dependency on each member.
	dependedOn map[string]place
	// described are the packages whose dependencies the input has, and folders those of its sources. Both are last parts of paths.
	described, folders sets.Set[string]
}

// A place is a field of an object.
type place struct {
	object manifest.Object
	path   string
}

func (p place) field(name string) place { return place{p.object, values.Join(p.path, name)} }
func (p place) item(i int) place        { return place{p.object, fmt.Sprintf("%s[%d]", p.path, i)} }

func (c *collector) note(at place, format string, args ...any) {
	c.gaps = append(c.gaps, Gap{File: at.object.File, Line: at.object.LineOf(at.path), Message: fmt.Sprintf(format, args...)})
}

func (c *collector) add(member string, crds ...string) {
	if c.crds[member] == nil {
		c.crds[member] = sets.New[string]()
	}
	c.crds[member].Insert(crds...)
}

// addKind reports whether the family ships the kind.
func (c *collector) addKind(gk schema.GroupKind) bool {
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

func (c *collector) object(o *unstructured.Unstructured, at place) error {
	gk := o.GroupVersionKind().GroupKind()
	if !kinds.InFamily(gk) {
		return c.within(o.Object["spec"], at.field("spec"), strings.HasSuffix(gk.Group, ".crossplane.io"))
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

// within finds objects at any depth of v. In Crossplane's own objects it reads strings and functions too.
func (c *collector) within(v any, at place, crossplanes bool) error {
	var errs []error
	switch v := v.(type) {
	case map[string]any:
		if o := (&unstructured.Unstructured{Object: v}); kinds.InFamily(o.GroupVersionKind().GroupKind()) {
			return c.object(o, at)
		}
		if crossplanes {
			c.step(v, at)
			c.patch(v, at)
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if key != "description" {
				errs = append(errs, c.within(v[key], at.field(key), crossplanes))
			}
		}
	case []any:
		for i, item := range v {
			errs = append(errs, c.within(item, at.item(i), crossplanes))
		}
	case string:
		if crossplanes {
			for _, m := range mentions(v) {
				errs = append(errs, c.mention(m, at))
			}
		}
	}
	return errors.Join(errs...)
}

func (c *collector) mention(m mention, at place) error {
	member, namespaced, _ := family.ParseGroup(m.Group)
	switch {
	case m.Group == "":
		c.note(at, "the API group of an object is computed or cannot be told, so its package may be missing")
	case m.Kind != "" && c.addKind(m.GroupKind):
		return c.addTargets(m, namespaced)
	case m.Kind != "":
		return kinds.Unknown(m.GroupKind)
	case len(shipped()[m.Group]) == 0:
		return fmt.Errorf("this family has no package for %s", m.Group)
	case m.Group == family.Group(family.Entra, namespaced):
		c.add(member) // The group has only configurations, and its wildcard would activate all of Entra's kinds.
	default:
		c.add(member, "*."+m.Group)
		c.note(at, "a kind of %s is computed or cannot be told, so all of that group's count", m.Group)
	}
	return nil
}

// addTargets adds the usual target of each reference or selector of a kind that its source names.
func (c *collector) addTargets(m mention, namespaced bool) error {
	if kinds.IsConfig(m.GroupKind) || len(m.links) == 0 {
		return nil
	}
	k, err := c.set.Find(m.GroupKind)
	if err != nil {
		return err
	}
	for f := range k.Fields.All() {
		if f.Ref == nil || f.Ref.Open() {
			continue
		}
		ref, selector := f.RefNames()
		target := schema.GroupKind{Group: kind.GroupOf(f.Ref.Member, f.Ref.Group, namespaced), Kind: f.Ref.Kind}
		if m.links.HasAny(strings.ToLower(ref), strings.ToLower(selector)) && !c.addKind(target) {
			c.outside.Insert(target.String())
		}
	}
	return nil
}
