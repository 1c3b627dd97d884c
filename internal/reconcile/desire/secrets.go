package desire

import (
	"maps"
	"reflect"
	"slices"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// unproven reports whether the spec has a sensitive value that Azure is not known
// to have been given. Azure returns few of them, so the record's digests must tell.
func unproven(s locate.Subject, f *kind.Field) bool {
	digest, r := s.Digests[f.Path], s.Record
	switch {
	case digest == "" || r.Inherited:
		return false
	case f.Inline && !s.Spec.AsFound.Has(f) && r.Secrets[f.Path] == "" && r.Unsent[f.Path] == "":
		// The object may have been in order before the field was known to be sensitive.
		return !slices.ContainsFunc(r.Set, func(path string) bool { return diff.FieldPath(path) == f.Path })
	}
	return r.Secrets[f.Path] != digest
}

// Unsent returns, for the record, the digests of the unproven values that are not to be sent.
func Unsent(s locate.Subject, observed values.Block, mayUpdate bool) map[string]string {
	if s.Spec.Err != nil {
		return s.Record.Unsent
	}
	unsent := map[string]string{}
	for f := range s.Kind.Fields.All() {
		before, digest := s.Record.Unsent[f.Path], s.Digests[f.Path]
		switch {
		case f.NotReturned && before != "" && before == diff.Digest(values.Get(s.Spec.ForProvider, f.Path)):
			unsent[f.Path] = before
		case !f.Sensitive || !unproven(s, f):
		case s.Spec.AsFound.Has(f) && s.Record.Secrets[f.Path] == "" && (before == "" || before == digest):
			// The first value is meant to be Azure's own, and a slip in copying it must not replace that.
			if !reflect.DeepEqual(valuesAt(observed, f), valuesAt(s.Spec.ForProvider, f)) {
				unsent[f.Path] = digest
			}
		case len(valuesAt(observed, f)) >= len(valuesAt(s.Spec.ForProvider, f)):
		case !mayUpdate || !ownership.Sends(s.Encounter(), ownership.Secret{
			Edited: s.Record.Secrets[f.Path] != "" || (s.Record.WasInOrder() && before != digest), Fixed: f.Schema.ForceNew || f.Replaces || s.Kind.Immutable,
		}):
			unsent[f.Path] = digest
		}
	}
	return unsent
}

// Superseded returns the record's secrets with the first values of the AsFound fields that have a second
// by now. Without them, an edit that has to wait for its update would next be taken for a first value.
func Superseded(s locate.Subject) map[string]string {
	secrets := map[string]string{}
	for path, first := range s.Record.Unsent {
		if f, digest := s.Kind.Fields.Find(path), s.Digests[path]; f != nil && s.Spec.AsFound.Has(f) && digest != "" && digest != first && s.Spec.Err == nil {
			secrets[path] = first
		}
	}
	if len(secrets) == 0 {
		return s.Record.Secrets
	}
	maps.Copy(secrets, s.Record.Secrets)
	return secrets
}

// Unchecked adds to the record's unsent values those that an adoption has to take on trust.
func Unchecked(s locate.Subject) map[string]string {
	unsent := maps.Clone(s.Record.Unsent)
	for path, declared := range s.Kind.Declared.Fields {
		if v := values.Get(s.Spec.ForProvider, path); declared.NotReturned && !values.IsZero(v) && unsent != nil && !s.Record.Inherited {
			unsent[path] = diff.Digest(v)
		}
	}
	return unsent
}

// withUnsent returns observed values as if they had the unsent ones.
func withUnsent(s locate.Subject, observed values.Block) values.Block {
	if len(s.Record.Unsent) == 0 {
		return observed
	}
	assumed := values.CopyBlock(observed)
	copySecrets(s.Kind.Fields, assumed, s.Spec.ForProvider, func(f *kind.Field) bool { return s.Record.Unsent[f.Path] != "" })
	return assumed
}

// valuesAt returns the values that a resource has of a field.
func valuesAt(resource values.Block, f *kind.Field) (all []any) {
	parent, _ := values.Split(f.Path)
	for _, b := range values.BlocksAt(resource, parent) {
		if !values.IsZero(b[f.Name]) {
			all = append(all, b[f.Name])
		}
	}
	return all
}

// InPublic returns observed values without the sensitive arguments.
func InPublic(k *kind.Kind, observed values.Block) values.Block {
	public := values.CopyBlock(observed)
	dropSecrets(k.Fields, public, func(*kind.Field) bool { return true })
	return public
}

// dropSecrets removes the chosen sensitive arguments.
func dropSecrets(fields kind.Fields, from values.Block, chosen func(*kind.Field) bool) {
	for f := range fields.Arguments() {
		if f.Sensitive && chosen(f) {
			delete(from, f.Name)
		} else if f.IsBlock() {
			for _, item := range values.Blocks(from[f.Name]) {
				dropSecrets(f.Fields, item, chosen)
			}
		}
	}
}

// addSecretBlocks adds, empty, the single blocks of the spec that hold only secrets. A status has no
// trace of them, so one that Azure does not report would seem to be missing in every poll.
func addSecretBlocks(fields kind.Fields, to, spec values.Block) {
	for f := range fields.Arguments() {
		given, isSingle := spec[f.Name].(values.Block)
		if !f.IsBlock() || !isSingle {
			continue
		}
		if to[f.Name] == nil && onlySecrets(f.Fields, given) {
			to[f.Name] = values.Block{}
		}
		if inner, ok := to[f.Name].(values.Block); ok {
			addSecretBlocks(f.Fields, inner, given)
		}
	}
}

// onlySecrets reports whether a block holds a secret, and nothing else.
func onlySecrets(fields kind.Fields, b values.Block) bool {
	for name, v := range b {
		inner, _ := v.(values.Block)
		if f := fields.Find(name); f == nil || (!f.Sensitive && !onlySecrets(f.Fields, inner)) {
			return false
		}
	}
	return len(b) > 0
}

// copySecrets copies the chosen sensitive arguments into the blocks that are there for them.
func copySecrets(fields kind.Fields, to, from values.Block, chosen func(*kind.Field) bool) {
	for f := range fields.Arguments() {
		switch v := from[f.Name]; {
		case v == nil:
		case f.Sensitive:
			if chosen(f) {
				to[f.Name] = values.Copy(v)
			}
		case f.IsBlock():
			known := values.Blocks(to[f.Name])
			for i, item := range values.Blocks(v) {
				if name := values.String(item, declare.NameArgument); name != "" && !f.Single {
					i = slices.IndexFunc(known, func(b values.Block) bool { return b[declare.NameArgument] == name })
				}
				if i >= 0 && i < len(known) {
					copySecrets(f.Fields, known[i], item, chosen)
				}
			}
		}
	}
}
