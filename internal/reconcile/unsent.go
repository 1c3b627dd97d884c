package reconcile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// unproven reports whether the spec has a sensitive value that Azure is not known
// to have been given. Azure returns few of them, so the record's digests must tell.
func (a *Assessment) unproven(f *kind.Field) bool {
	digest, r := a.digests()[f.Path], a.Record
	switch {
	case digest == "" || r.Inherited:
		return false
	case f.Inline && r.Secrets[f.Path] == "" && r.Unsent[f.Path] == "":
		// The object may have been in order before the field was known to be sensitive.
		return !slices.ContainsFunc(r.Set, func(path string) bool { return diff.FieldPath(path) == f.Path })
	}
	return r.Secrets[f.Path] != digest
}

// withholdSecrets decides which unproven values are not to be sent, and notes them
// in the record. It returns the observed values as if they had those, for comparing.
func (a *Assessment) withholdSecrets(mayUpdate bool) values.Block {
	if a.inputErr != nil {
		return a.Observed
	}
	unsent := map[string]string{}
	for f := range a.Kind.Fields.All() {
		before, digest := a.Record.Unsent[f.Path], a.digests()[f.Path]
		switch {
		case f.NotReturned && before != "" && before == diff.Digest(values.Get(a.spec, f.Path)):
			unsent[f.Path] = before
		case !f.Sensitive || !a.unproven(f) || countAt(a.Observed, f) >= countAt(a.spec, f):
		case !mayUpdate || !ownership.Sends(a.encounter(), ownership.Secret{
			Edited: a.Record.Secrets[f.Path] != "" || (a.wasInOrder() && before != digest), Fixed: a.isFixed(f),
		}):
			unsent[f.Path] = digest
		}
	}
	if a.Record.Unsent = unsent; len(unsent) == 0 {
		return a.Observed
	}
	assumed := values.CopyBlock(a.Observed)
	copySecrets(a.Kind.Fields, assumed, a.spec, func(f *kind.Field) bool { return unsent[f.Path] != "" })
	return assumed
}

// noteUnchecked records the values that an adoption has to take on trust.
func (a *Assessment) noteUnchecked() {
	for path, declared := range a.Kind.Declared.Fields {
		if v := values.Get(a.spec, path); declared.NotReturned && !values.IsZero(v) && a.Record.Unsent != nil {
			a.Record.Unsent[path] = diff.Digest(v)
		}
	}
}

// Unsent lists the manifest's fields whose values Azure may lack.
func (a *Assessment) Unsent() (paths []string) {
	if !a.writes() || a.Refused() {
		return nil
	}
	for _, path := range slices.Sorted(maps.Keys(a.Record.Unsent)) {
		paths = append(paths, a.AsWritten(a.Kind.ManifestPath(path)))
	}
	return paths
}

// UnsentNote words the result of Unsent.
func UnsentNote(paths []string) string {
	return fmt.Sprintf("The value of %s was not sent to Azure, which does not return it: the resource may have another, and no connection Secret is given this one. "+
		"An object that owns its resource sends such a value where an update can; see the annotation %s", strings.Join(paths, " and "), managed.Adopt)
}

// isFixed reports whether a field can't change without a replacement.
func (a *Assessment) isFixed(f *kind.Field) bool {
	return f.Schema.ForceNew || !a.updatable()
}

// countAt counts the values that a resource has of a field.
func countAt(resource values.Block, f *kind.Field) int {
	parent, _ := values.Split(f.Path)
	return len(slices.DeleteFunc(values.BlocksAt(resource, parent), func(b values.Block) bool { return values.IsZero(b[f.Name]) }))
}

// observedInPublic returns the observed values without the sensitive arguments.
func (a *Assessment) observedInPublic() values.Block {
	public := values.CopyBlock(a.Observed)
	dropSecrets(a.Kind.Fields, public, func(*kind.Field) bool { return true })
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
				if name := values.String(item, "name"); name != "" && !f.Single {
					i = slices.IndexFunc(known, func(b values.Block) bool { return b["name"] == name })
				}
				if i >= 0 && i < len(known) {
					copySecrets(f.Fields, known[i], item, chosen)
				}
			}
		}
	}
}
