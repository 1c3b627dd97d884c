package composition

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// A draft is a base, or one document of one variant of a template.
type draft struct {
	// name is the composed resource's. It is empty if an action gives it.
	name string
	// object has stand-ins for what patches and actions give.
	object *unstructured.Unstructured
	// at is a base's path in the Composition. A template's document has spots instead.
	at    string
	spots *spots
}

// A spot is a key or an item in a template, with its value if that is a scalar.
type spot struct {
	line int
	// key and value are offsets in the template.
	key, value int
}

// spots has the spot of a field, and those of its members by their keys or indices.
type spots struct {
	spot

	members map[string]*spots
}

// find returns the spot of a path, or of its nearest parent that is written.
func (s *spots) find(path string) spot {
	segments, _ := fieldpath.Parse(path) // A malformed path names no field.
	for _, segment := range segments {
		member := s.members[keyOf(segment)]
		if member == nil {
			break
		}
		s = member
	}
	return s.spot
}

func (s *spots) each(visit func(spot)) {
	visit(s.spot)
	for _, member := range s.members {
		member.each(visit)
	}
}

func keyOf(segment fieldpath.Segment) string {
	if segment.Type == fieldpath.SegmentIndex {
		return strconv.Itoa(int(segment.Index))
	}
	return segment.Field
}

// hasKind reports whether the draft's kind and version are known.
func (d *draft) hasKind() bool {
	return !slices.ContainsFunc([]string{d.object.GetAPIVersion(), d.object.GetKind()}, func(text string) bool {
		return text == "" || unknown.Is(text) || unknown.HasVariable(text)
	})
}

func (d *draft) isOurs() bool {
	return d.hasKind() && kinds.InFamily(d.object.GroupVersionKind().GroupKind())
}

// onlyObserves reports whether the draft's policies surely keep its values from Azure, and so from being judged.
func (d *draft) onlyObserves() bool {
	allowed, _ := values.Get(d.object.Object, policies.String()).([]any)
	return len(allowed) > 0 && !slices.ContainsFunc(allowed, func(p any) bool { return p == "*" || p == "Create" || p == "Update" || unknown.Is(p) })
}

// sketch returns the object to judge. An empty value holds the place of one that is to come.
func (d *draft) sketch() *unstructured.Unstructured {
	o := d.object
	if substituted := unknown.WithoutVariables(o); substituted != nil {
		o = substituted
	}
	replaceLeaves(o.Object, "", func(v any, path string) any {
		switch v.(type) {
		case bool, int64, float64:
		default:
			if text, _ := v.(string); text == "" {
				return unknown.Maybe(path)
			}
		}
		return v
	})
	return o
}

// replaceLeaves changes, in place, each scalar and each empty map or list in a value.
func replaceLeaves(v any, path string, replace func(leaf any, path string) any) any {
	items, _ := v.([]any)
	for i, item := range items {
		items[i] = replaceLeaves(item, values.Join(path, strconv.Itoa(i)), replace)
	}
	fields, _ := v.(values.Block)
	for name, member := range fields {
		fields[name] = replaceLeaves(member, values.Join(path, name), replace)
	}
	if len(items)+len(fields) == 0 {
		return replace(v, path)
	}
	return v
}

// judge reports the faults of a step's drafts.
func (c *checker) judge(index int) error {
	drafts := c.steps[index].drafts
	faults := make([][]admission.Fault, len(drafts))
	for i, d := range drafts {
		if !d.isOurs() {
			continue
		}
		var err error
		if faults[i], err = c.rules.Object(d.sketch()); err != nil {
			return err
		}
		c.Checked = true
	}
	cleared := clearedSpots(drafts, faults)
	for i, d := range drafts {
		for _, fault := range faults[i] {
			f := Finding{Fault: fault, Kind: d.object.GetKind(), Resource: d.name}
			if d.spots == nil {
				f.Line = c.written.LineOf(d.at + "." + fault.Path)
			} else if at := d.spots.find(fault.Path); !cleared(at, fault.Warning) {
				f.Line = at.line
			} else {
				continue
			}
			if later := c.mayMend(index, fault); later != nil {
				c.note(f.Line, "unless %s overwrites it, this is at fault: %s: %s", later, fault.Path, fault.Message)
			} else {
				c.report(f)
			}
		}
	}
	return nil
}

// mayMend returns a later step that can't be read, and may replace the value at fault.
func (c *checker) mayMend(index int, fault admission.Fault) *step {
	if fault.OfShape || fault.Path == "kind" || fault.Path == "apiVersion" {
		return nil
	}
	segments, _ := fieldpath.Parse(fault.Path)
	field := ""
	for _, segment := range segments {
		field = cmp.Or(segment.Field, field)
	}
	for _, s := range c.steps[index+1:] {
		if s.mayChange != nil && s.mayChange(field) {
			return s
		}
	}
	return nil
}

// clearedSpots tells the spots that are sound in some variant of a template. Conditions depend on each other
// in ways that can't be seen, so a variant may never occur, and only a fault of all variants is certain.
func clearedSpots(drafts []*draft, faults [][]admission.Fault) func(at spot, warning bool) bool {
	type vote struct {
		spot

		warning, observer bool
	}
	sound, held := map[vote]bool{}, map[vote]bool{}
	for i, d := range drafts {
		if d.spots == nil {
			continue
		}
		faulty, observer := map[vote]bool{}, d.onlyObserves()
		for _, fault := range faults[i] {
			faulty[vote{d.spots.find(fault.Path), fault.Warning, observer}] = true
		}
		d.spots.each(func(at spot) {
			for _, v := range []vote{{at, false, observer}, {at, true, observer}} {
				held[v], sound[v] = true, sound[v] || !faulty[v]
			}
		})
	}
	// An observer's values are not judged, so it counts only where no other variant does.
	return func(at spot, warning bool) bool { return sound[vote{at, warning, !held[vote{at, warning, false}]}] }
}
