package takeover

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/xpazure/cluster"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// versionsOf returns the versions that our CRD of a kind serves, or nil if we have none.
func versionsOf(gk schema.GroupKind) []string {
	entry, namespaced, isManaged := catalog.Find(gk)
	switch {
	case isManaged:
		return slices.Compact([]string{kind.V1Beta1, entry.GVK(namespaced).Version})
	case kinds.IsConfig(gk):
		return []string{kind.V1Beta1}
	}
	return nil
}

// kinds finds the objects that nothing would reconcile, and the CRDs that ours can't replace.
func (f findings) kinds(definitions []cluster.Definition, unshipped []*unstructured.Unstructured) {
	objects := map[schema.GroupKind][]kinds.Key{}
	for _, o := range unshipped {
		key := kinds.KeyOf(o)
		objects[key.GroupKind()] = append(objects[key.GroupKind()], key)
	}
	for _, d := range definitions {
		crd := kinds.Key{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: d.Name}
		ours := versionsOf(d.Kind)
		foreign := func(versions []string) string {
			return strings.Join(slices.DeleteFunc(slices.Clone(versions), func(v string) bool { return slices.Contains(ours, v) }), " and ")
		}
		switch member, _, _ := family.ParseGroup(d.Kind.Group); {
		case len(objects[d.Kind]) > 0 && catalog.Members[member] == nil:
			f.add(Changes, Kinds, fmt.Sprintf("we don't ship %s, so these objects stay with the provider that they have; %v", family.Package(member), kinds.Unknown(d.Kind)), objects[d.Kind]...)
		case len(objects[d.Kind]) > 0:
			f.add(Blocks, Kinds, fmt.Sprintf("nothing would reconcile these objects, as %v", kinds.Unknown(d.Kind)), objects[d.Kind]...)
		case ours == nil:
			f.add(Note, Kinds, "we lack these kinds, of which no object was found", crd)
		case foreign(d.Stored) != "":
			f.add(Blocks, Kinds, fmt.Sprintf("objects may be stored as %s, which we don't serve, so the API server would refuse our CRD: "+
				"store them as %s, and take the other version out of the CRD's status.storedVersions", foreign(d.Stored), strings.Join(ours, " or ")), crd)
		case foreign(d.Served) != "":
			f.add(Changes, Kinds, fmt.Sprintf("we don't serve %s: write manifests as %s", foreign(d.Served), strings.Join(ours, " or ")), crd)
		}
	}
}
