package example

import (
	"cmp"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// refer adds the object that a field takes its value from, if any. It returns that value,
// or "", and the reference as a spec has it, or nil if the field has none.
func (o *object) refer(f *kind.Field) (value string, reference map[string]any) {
	referent, isReferent := o.declared[f.Path].(declare.Referent)
	usual := cmp.Or(f.Ref.Firm(), &declare.Reference{})
	k, reads := o.stack.Kinds[cmp.Or(referent.Resource, usual.Resource)], cmp.Or(referent.Reads, usual.Reads)
	if k != nil && (foreseeable(k, reads) || o.declared[f.Path] != nil || f.Schema.Opaque) {
		// A target without arguments is still being made, so the two would wait for each other.
		if target := o.stack.add(k, referent.Differences); target.arguments != nil {
			value, reference = target.gives(reads), o.reference(f, target, reads)
		}
	}
	if value == "" && reference != nil && !foreseeable(k, reads) {
		value, _ = o.choose(f).(string) // It stands in for what only Azure knows.
	}
	if value == "" && isReferent {
		o.stack.mistake("no other object gives %q of %s a value in advance; correct its From or Second, or add a Ref", f.Path, o.Resource)
	}
	return value, reference
}

// reference returns a field's reference to a target, or nil if it has none.
func (o *object) reference(f *kind.Field, target *object, reads string) map[string]any {
	if f.Ref.Firm() == nil {
		return nil
	}
	reference := map[string]any{"name": target.name}
	if target.Resource != f.Ref.Resource {
		reference["apiVersion"], reference["kind"] = target.GVK(true).GroupVersion().String(), target.Name
	}
	if reads != f.Ref.Reads {
		if read := target.Fields.Find(reads); reads != declare.ReadID && (read == nil || !read.InStatus()) {
			o.stack.mistake("the From on %q reads %q, which %s does not have in its status; read one of its attributes", f.Path, reads, target.Resource)
		}
		reference["fieldPath"] = "status.atProvider." + strings.TrimPrefix(target.ManifestPath(reads), kind.ForProvider+".")
	}
	return reference
}

// foreseeable reports whether every object of a kind has in its spec what a reference reads.
func foreseeable(k *kind.Kind, reads string) bool {
	identity := k.Declared.Identity
	return reads == declare.ReadName || reads == "name" || (reads == declare.ReadID && !identity.Assigned && identity.Generated == "")
}

// standIn returns a value of the form that a reference reads of a plugin's resource.
func (o *object) standIn(reads string) string {
	if reads != declare.ReadName && reads != declare.ReadID {
		return guid
	}
	if id, err := o.ID(o.arguments, Ambient); err == nil {
		return id
	}
	return *cmp.Or(o.Declared.Identity.Prefix, new("")) + guid
}

// gives returns what a reference reads of the object, or "" if its spec doesn't tell.
func (o *object) gives(reads string) string {
	switch {
	case o.stack.Azurerm == nil:
		return o.standIn(reads)
	case reads == declare.ReadName:
		return values.String(o.arguments, o.Declared.Identity.Argument)
	case reads == declare.ReadID && foreseeable(o.Kind, reads):
		id, _ := o.ID(o.arguments, Ambient) // The object's own example reports a fault.
		return id
	}
	return values.String(o.arguments, reads)
}
