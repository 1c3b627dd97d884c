package takeover

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/conversion"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/packages"
)

// compositions finds the kinds that we lack, and the fields without effect, in bases, patches and inline sources.
func (f findings) compositions(set kinds.Set, all []*unstructured.Unstructured) {
	for _, composition := range all {
		c := &composed{set: set}
		c.walk(composition.Object["spec"], nil)
		needs, err := packages.Of(set, []manifest.Object{{Unstructured: composition}})
		if placed, ok := errors.AsType[*manifest.Error](err); ok {
			err = placed.Err // It is in no file.
		}
		if err != nil {
			for line := range strings.Lines(err.Error()) {
				c.notes = append(c.notes, "a kind would not work, as "+strings.TrimSpace(line))
			}
		}
		if len(needs.Unresolved) > 0 {
			f.add(Note, Compositions, "these Compositions compute a kind, or run code that is not inline, so only the objects that they have composed "+
				"were looked at: give their sources to xpazure packages", kinds.KeyOf(composition))
		}
		for _, p := range needs.Packages {
			for _, crd := range p.Kinds {
				c.search(crd)
			}
		}
		for _, note := range c.notes {
			f.add(Changes, Compositions, "in these Compositions, "+note, kinds.KeyOf(composition))
		}
	}
}

// composed gathers what one Composition composes.
type composed struct {
	set kinds.Set
	// sources are its texts that name an API group of the family.
	sources []string
	notes   []string
}

// walk finds bases and sources at any depth.
func (c *composed) walk(v any, patchSets []values.Block) {
	switch v := v.(type) {
	case map[string]any:
		patchSets = slices.Concat(values.BlocksAt(v, "patchSets"), patchSets)
		if base, isBlock := v["base"].(map[string]any); isBlock {
			c.base(&unstructured.Unstructured{Object: values.CopyBlock(base)}, patchesOf(v, patchSets))
			return
		}
		for _, member := range v {
			c.walk(member, patchSets)
		}
	case []any:
		for _, item := range v {
			c.walk(item, patchSets)
		}
	case string:
		if strings.Contains(v, "upbound") {
			c.sources = append(c.sources, comment.ReplaceAllString(v, ""))
		}
	}
}

func patchesOf(resource values.Block, patchSets []values.Block) (all []values.Block) {
	for _, patch := range values.BlocksAt(resource, "patches") {
		all = append(all, patch)
		for _, set := range patchSets {
			if values.String(set, "name") == values.String(patch, "patchSetName") {
				all = append(all, values.BlocksAt(set, "patches")...)
			}
		}
	}
	return all
}

var (
	comment = regexp.MustCompile(`(?m)^\s*(#|//).*$`)
	// anyIndex and plainPath turn a patch's path into a field's, which has no indexes and no brackets.
	anyIndex  = regexp.MustCompile(`\[(\d+|\*)\]`)
	plainPath = strings.NewReplacer("spec.initProvider", kind.ForProvider, "[", ".", "]", "", `"`, "", "'", "")
)

func (c *composed) base(o *unstructured.Unstructured, patches []values.Block) {
	gvk := o.GroupVersionKind()
	entry, namespaced, shipped := catalog.Find(gvk.GroupKind())
	if !shipped {
		return
	}
	k, err := c.set.Find(gvk.GroupKind())
	if err != nil {
		return // packages.Of reports it.
	}
	if !slices.Contains(versionsOf(gvk.GroupKind()), gvk.Version) {
		c.notes = append(c.notes, "a base would be refused, as we don't serve "+gvk.Kind+" in "+o.GetAPIVersion())
		return
	}
	conversion.To(k, o, entry.GVK(namespaced).Version)
	for _, note := range decode(k, o).Ignored {
		c.notes = append(c.notes, "a base of "+titled(kinds.KeyOf(o), note))
	}
	for _, patch := range patches {
		// Such a patch writes to the composite or its environment.
		if strings.Contains(values.String(patch, "type"), "To") {
			continue
		}
		path := plainPath.Replace(anyIndex.ReplaceAllString(cmp.Or(values.String(patch, "toFieldPath"), values.String(patch, "fromFieldPath")), ""))
		for _, former := range k.Declared.Formers {
			if former.Ignored != "" && strings.HasPrefix(path+".", k.ManifestPath(former.Path)+".") {
				c.notes = append(c.notes, "a patch of "+titled(kinds.KeyOf(o), withoutEffect(k, former)))
			}
		}
	}
}

// search looks in the sources for the fields without effect of a CRD's kind. A source can't be
// run here, so it counts as setting a field if it names the kind, and has a key for each part of the path.
func (c *composed) search(crd string) {
	plural, group, _ := strings.Cut(crd, ".")
	for _, entry := range catalog.Entries() {
		if entry.Plural != plural {
			continue
		}
		k, err := c.set.Find(schema.GroupKind{Group: group, Kind: entry.Name})
		if err != nil {
			continue // Another group has the plural too.
		}
		for _, former := range k.Declared.Formers {
			if former.Ignored != "" && slices.ContainsFunc(c.sources, func(source string) bool { return seemsToSet(source, k, former) }) {
				c.notes = append(c.notes, "a function's source seems to set a field of "+k.Name+": "+withoutEffect(k, former))
			}
		}
	}
}

func seemsToSet(source string, k *kind.Kind, former declare.Former) bool {
	for name := range strings.SplitSeq(strings.TrimPrefix(k.ManifestPath(former.Path), kind.ForProvider+"."), ".") {
		if !regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `["']?\s*[:=.]`).MatchString(source) {
			return false
		}
	}
	return strings.Contains(source, k.Name) && (former.Values == nil || slices.ContainsFunc(former.Values, func(v string) bool { return strings.Contains(source, v) }))
}

func withoutEffect(k *kind.Kind, former declare.Former) string {
	text := k.ManifestPath(former.Path) + " has no effect"
	if former.Values != nil {
		text += " as " + strings.Join(former.Values, " or ")
	}
	return text + ": " + former.Ignored
}
