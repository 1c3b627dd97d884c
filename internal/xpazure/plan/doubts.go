package plan

import (
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// edits are the changes from the live object's spec to the applied one's. Of a Secret only the reference counts.
func (s *subject) edits() []diff.Change {
	if s.isNew() {
		return nil
	}
	naming := spec.Sources{Cloud: declare.Offline(), Secrets: func(ref kind.SecretRef) (map[string][]byte, error) {
		return map[string][]byte{ref.Key: []byte(unknown.Until(ref.Namespace + "/" + ref.Name + "/" + ref.Key))}, nil
	}}
	edits := diff.Compare(s.kind.Fields, spec.Decode(s.kind, s.live, naming).ForProvider, spec.Decode(s.kind, s.object, naming).ForProvider, kind.ForProvider)
	for i, c := range edits {
		edits[i].Replaces = c.Field.Schema.ForceNew || c.Field.Replaces
	}
	return edits
}

// doubt is for a resource that can't be read. All there is to show is what the apply does to the spec.
func (s *subject) doubt(why string) {
	s.Action, s.Reason, s.Message, s.Changes = Unknown, "", why, nil
	if s.kind == nil {
		return
	}
	edits := s.edits()
	s.setChanges(edits)
	settings, _ := ownership.SettingsOf(s.object.GetAnnotations(), providerconfig.Spec{}) // A wrong word allows nothing.
	s.Destroys = s.removed || slices.ContainsFunc(edits, func(c diff.Change) bool {
		return (c.Replaces && settings.Replace) || s.kind.RebuiltThrough(c.Field) != ""
	})
}

// hideSecrets has an object ignore the fields whose Secrets can't be seen, and returns them as changes that may or may not come.
// Their stand-ins would differ from Azure's values, and even call for a replacement. A reference that the apply edits is a change all the same.
func (v *view) hideSecrets(s *subject, o managed.Object, secrets kind.SecretReader) (hidden []Change) {
	if !o.Policy(true).ShouldUpdate() || meta.WasDeleted(o) {
		return nil
	}
	after, _ := s.kind.FromSpec(o.ForProvider(), kind.ForProvider, secrets) // The assessment reports its faults.
	before := after
	if !s.isNew() && v.hiddenValues != nil {
		before, _ = s.kind.FromSpec(s.live.ForProvider(), kind.ForProvider, secrets)
	}
	ignored := diff.Entries(o.GetAnnotations()[managed.IgnoreChanges])
	already, _ := diff.ParseElsewhere(s.kind, strings.Join(ignored, ","))
	asFound, _ := diff.ParseElsewhere(s.kind, o.GetAnnotations()[managed.AsFound])
	remembered, _, _ := record.Of(o)
	for f := range s.kind.Fields.All() {
		if v.hiddenValues == nil || !f.FromSecret() {
			continue
		}
		argument := f
		if s.kind.IsTwin(f) {
			argument = s.kind.Fields.Find(f.Former.Successor)
		}
		// Whatever an imported object's first value is, it is not sent.
		if first := remembered.Secrets[argument.Path]+remembered.Unsent[argument.Path] == ""; already.Has(argument) || (first && asFound.Has(argument)) {
			continue
		}
		given := textAt(after, f)
		if given == textAt(before, f) && slices.ContainsFunc(v.hiddenValues, func(standIn string) bool { return strings.Contains(given, standIn) }) {
			path := s.kind.ManifestPath(f.Path)
			ignored, hidden = append(ignored, path), append(hidden, Change{Path: path, Sensitive: true, Unknown: true, Doubtful: true})
		}
	}
	if hidden != nil {
		meta.AddAnnotations(o, map[string]string{managed.IgnoreChanges: strings.Join(ignored, ",")})
	}
	return hidden
}

func textAt(resource values.Block, f *kind.Field) string {
	parent, name := values.Split(f.Path)
	var all []any
	for _, b := range values.BlocksAt(resource, parent) {
		all = append(all, b[name])
	}
	return values.Format(all)
}

// addHidden shows, for a resource that stays, the fields that hideSecrets has taken out of the comparison.
func (s *subject) addHidden(hidden []Change) {
	if hidden == nil || !slices.Contains([]Action{None, Update, Rebuild, Unknown}, s.Action) {
		return
	}
	if s.Changes = append(s.Changes, hidden...); s.Action == None {
		s.Action, s.Message = Unknown, "all else is as the spec has it, but the value of a Secret can't be seen from here"
	}
}

const unlisted = "Azure does not show this identity the resource's keys and settings"

// doubtUnlisted is for a read in which Azure has refused a listing, such as that of an app's settings.
// A value that seems to be missing may then only be unseen, unless the apply is what asks for it.
func (s *subject) doubtUnlisted(changes []diff.Change) {
	edits, sure := s.edits(), 0
	s.Changes = nil
	s.setChanges(changes)
	for i, c := range changes {
		edited := slices.ContainsFunc(edits, func(e diff.Change) bool { return values.Related(e.Field.Path, c.Field.Path) })
		if s.Changes[i].Doubtful = !edited && (c.IsSecret() || c.Field.IsBlock() || values.IsZero(c.Old)); !s.Changes[i].Doubtful {
			sure++
		}
	}
	switch certain := slices.Contains([]failure.Reason{failure.NotAllowed, failure.SecretUnavailable, failure.ResourceContested, failure.Throttled}, s.Reason); {
	case certain, sure > 0:
	case s.Action == Fail && changes == nil:
		s.doubt(unlisted)
	case changes != nil:
		s.Action, s.Reason, s.Message, s.Adopts = Unknown, "", unlisted, false
	}
}

// isUnfilled reports whether a manifest has a text that the tool which applies it is yet to fill in or decrypt.
// One that the live object has too is meant as it stands, as in a script.
func isUnfilled(written, live *unstructured.Unstructured) bool {
	return hasText(written.Object, func(text string) bool {
		return isVariable(text) && (live == nil || !hasText(live.Object, func(known string) bool { return known == text }))
	})
}

// sopsPrefix starts each value that SOPS has encrypted.
const sopsPrefix = "ENC[AES256_GCM,"

func isVariable(text string) bool {
	return unknown.HasVariable(text) || strings.HasPrefix(text, sopsPrefix)
}

// hasText reports whether any text or key within a value matches.
func hasText(v any, matches func(string) bool) bool {
	switch v := v.(type) {
	case string:
		return matches(v)
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return hasText(item, matches) })
	case values.Block:
		for key, item := range v {
			if matches(key) || hasText(item, matches) {
				return true
			}
		}
	}
	return false
}

// doubtVariables takes back a result that may follow only from a text that is yet to be filled in.
func (s *subject) doubtVariables() {
	changed := s.Action != Create && slices.ContainsFunc(s.Changes, func(c Change) bool { return c.Sensitive || hasText(c.shown, isVariable) })
	if s.variable && (s.Action == Fail || changed || isVariable(s.ID+s.Object.String())) {
		s.ID, s.Notes = "", nil
		s.doubt("its manifest has a variable or an encrypted value: fill those in first, as with `flux envsubst` or `sops decrypt`")
	}
}
