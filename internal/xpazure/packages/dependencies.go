package packages

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/config/dropped"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

const packageGroup = "pkg.crossplane.io"

// describesPackage reports whether an object is a crossplane.yaml, or a project's file.
func describesPackage(o manifest.Object) bool {
	group := o.GroupVersionKind().Group
	return group == "meta."+packageGroup || (o.GetKind() == "Project" && (group == "meta.dev.upbound.io" || group == "dev.crossplane.io"))
}

func is(o manifest.Object, kind string) bool {
	return o.GetKind() == kind && o.GroupVersionKind().Group == packageGroup
}

// nameOf returns the last part of a package's repository.
func nameOf(reference string) string {
	name, _, _ := strings.Cut(reference, "@")
	name, _, _ = strings.Cut(path.Base(name), ":")
	return name
}

// described returns the packages whose dependencies are among the objects.
func described(objects []manifest.Object) sets.Set[string] {
	names := sets.New[string]()
	for _, o := range objects {
		if describesPackage(o) {
			names.Insert(o.GetName(), nameOf(values.String(o.Object, "spec.repository")))
		} else if is(o, "Lock") {
			for _, locked := range values.Blocks(o.Object["packages"]) {
				names.Insert(nameOf(values.String(locked, "source")))
			}
		}
	}
	return names
}

// dependencies adds the packages that an object depends on.
func (c *collector) dependencies(at place) error {
	var errs []error
	each := func(in values.Block, list string, at place) {
		for i, dependency := range values.BlocksAt(in, list) {
			errs = append(errs, c.dependency(dependency, at.field(list).item(i)))
		}
	}
	switch o := at.object; {
	case describesPackage(o):
		each(o.Object, "spec.dependsOn", at)
		each(o.Object, "spec.dependencies", at)
	case is(o, "Lock"):
		for i, locked := range values.Blocks(o.Object["packages"]) {
			each(locked, "dependencies", at.field("packages").item(i))
		}
	case is(o, "Configuration"):
		c.configuration(values.String(o.Object, "spec.package"), at)
	case is(o, "ConfigurationRevision") && values.String(o.Object, "spec.desiredState") != "Inactive":
		c.configuration(values.String(o.Object, "spec.image"), at)
	}
	return errors.Join(errs...)
}

func (c *collector) configuration(reference string, at place) {
	if name := nameOf(reference); !c.described.Has(name) {
		c.note(at, "what the Configuration %s needs is in its image: give its crossplane.yaml with -f, or the output of kubectl get locks.%s,compositions -o yaml", name, packageGroup)
	}
}

func (c *collector) dependency(d values.Block, at place) error {
	if inner, wrapped := d["xpkg"].(values.Block); wrapped {
		d = inner
	}
	reference := cmp.Or(values.String(d, "package"), values.String(d, "provider"), values.String(d, "configuration"))
	name, sort := nameOf(reference), cmp.Or(values.String(d, "kind"), values.String(d, "type"))
	for member := range catalog.Members {
		if family.Package(member) == name {
			if _, known := c.dependedOn[member]; !known {
				c.dependedOn[member] = at
			}
			return nil
		}
	}
	switch {
	case reference == "" || sort == "Function":
	case sort == "Configuration" || d["configuration"] != nil || (sort == "" && strings.HasPrefix(name, "configuration-")):
		c.configuration(reference, at)
	case slices.ContainsFunc(dropped.Kinds(), func(k dropped.Kind) bool { return family.Package(k.Member) == name }):
		return fmt.Errorf("this family has no package %s, as it has dropped all of its kinds", name)
	case strings.Contains(name, "azure"):
		c.note(at, "the dependency %s is no package of this family", name)
	}
	return nil
}

// activateDependencies adds the packages that are depended on. One of which no
// kind was found gets all its kinds, or the policy would activate none.
func (c *collector) activateDependencies() {
	for _, member := range slices.Sorted(maps.Keys(c.dependedOn)) {
		if c.add(member); member != family.Root && len(c.crds[member]) == 0 {
			c.add(member, "*."+family.Group(member, false), "*."+family.Group(member, true))
			c.note(c.dependedOn[member], "no kind of the dependency %s was found, so all of its kinds count", family.Package(member))
		}
	}
}
