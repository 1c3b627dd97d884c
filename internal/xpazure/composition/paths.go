package composition

import (
	"slices"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// A use is an access to one composed resource.
type use struct {
	access

	step *step
	// drafts are the forms that the resource may take. If they are guessed, they may be other resources'.
	drafts  []*draft
	guessed bool
	// inSet says that a patch set has the path, so that other resources may share it.
	inSet bool
}

// checkPaths reports the paths that lead nowhere, and makes unknown what the patches write.
func (c *checker) checkPaths() {
	for _, u := range c.uses {
		if u.writes && (u.path == "kind" || u.path == "apiVersion") {
			if slices.ContainsFunc(u.drafts, (*draft).isOurs) {
				c.note(c.written.LineOf(u.at), "the resource %q was not checked: a patch sets its %s", u.drafts[0].name, u.path)
			}
			for _, d := range u.drafts {
				d.object.SetKind("")
			}
		}
	}
	faults, fits := make([]*admission.Fault, len(c.uses)), map[string]bool{}
	for i, u := range c.uses {
		faults[i] = c.pathFault(u)
		fits[u.at] = fits[u.at] || faults[i] == nil
	}
	for i, u := range c.uses {
		// A patch set may serve kinds that lack its field. To read from those does nothing, and in the mode
		// Resources the API server drops what is written. A pipeline applies server-side, which refuses it.
		harmless := u.inSet && fits[u.at] && (!u.writes || u.step.at == "spec")
		if faults[i] != nil && !harmless {
			c.report(Finding{Fault: *faults[i], Line: c.written.LineOf(u.at), Kind: u.drafts[0].object.GetKind(), Resource: u.drafts[0].name})
		}
		if path, err := fieldpath.Parse(u.path); u.writes && err == nil {
			for _, d := range u.drafts {
				d.overwrite(path)
			}
		}
	}
}

// pathFault returns what is wrong with a path in every form of its resource.
func (c *checker) pathFault(u use) (fault *admission.Fault) {
	if u.guessed || unknown.HasVariable(u.path) || slices.ContainsFunc(u.drafts, func(d *draft) bool { return !d.isOurs() }) {
		return nil
	}
	path, err := fieldpath.Parse(u.path)
	if err != nil {
		return &admission.Fault{Path: u.path, Message: "it is no field path: " + err.Error()}
	}
	for _, d := range slices.Backward(u.drafts) {
		if fault = c.rules.Path(d.object.GroupVersionKind(), path); fault == nil {
			break
		}
	}
	return fault
}

// These change how other fields are judged, and so are made unknown even in a draft that lacks them.
var (
	externalName = fieldpath.Segments{fieldpath.Field("metadata"), fieldpath.Field("annotations"), fieldpath.Field(meta.AnnotationKeyExternalName)}
	policies     = fieldpath.Segments{fieldpath.Field("spec"), fieldpath.Field("managementPolicies")}
)

// overwrite makes unknown each value that the draft has at or below a path. The names of its fields stay, to be checked.
func (d *draft) overwrite(path fieldpath.Segments) {
	forget(d.object.Object, path, "")
	if !kinds.IsManaged(d.object.GroupVersionKind().GroupKind()) {
		return
	}
	for _, field := range []fieldpath.Segments{externalName, policies} {
		if n := min(len(path), len(field)); slices.Equal(path[:n], field[:n]) {
			d.setUnknown(field)
		}
	}
}

func (d *draft) setUnknown(path fieldpath.Segments) {
	fields := d.object.Object
	for _, parent := range path[:len(path)-1] {
		if fields[parent.Field] == nil {
			fields[parent.Field] = values.Block{}
		}
		if fields, _ = fields[parent.Field].(values.Block); fields == nil {
			return // It is unknown as a whole, or at fault.
		}
	}
	fields[path[len(path)-1].Field] = unknown.Maybe(path.String())
}

func forget(v any, path fieldpath.Segments, at string) any {
	if len(path) == 0 {
		return replaceLeaves(v, at, func(_ any, leaf string) any { return unknown.Maybe(leaf) })
	}
	key := keyOf(path[0])
	items, _ := v.([]any)
	for i, item := range items {
		if index := strconv.Itoa(i); key == index || key == admission.Wildcard {
			items[i] = forget(item, path[1:], values.Join(at, index))
		}
	}
	fields, _ := v.(values.Block)
	for name, member := range fields {
		if key == name || key == admission.Wildcard {
			fields[name] = forget(member, path[1:], values.Join(at, name))
		}
	}
	return v
}
