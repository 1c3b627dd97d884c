package spec

import (
	"errors"
	"fmt"
	"slices"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// excuse divides the faults of forProvider into the Secrets of AsFound fields that are yet to be created, and the rest.
// It notes those fields as Awaited.
func (s *Spec) excuse(k *kind.Kind, faults error, seen func(path string) bool) (unread, rest error) {
	joined, ok := faults.(interface{ Unwrap() []error })
	if !ok {
		return nil, faults
	}
	for _, err := range joined.Unwrap() {
		var f *kind.Field
		if fault, ok := errors.AsType[*kind.FieldError](err); ok && failure.From(err).Reason == failure.SecretUnavailable {
			if f = fault.Field; k.IsTwin(f) {
				f = k.Fields.Find(f.Former.Successor)
			}
		}
		if f != nil && s.AsFound.Has(f) && (seen == nil || !seen(f.Path)) {
			unread, s.Awaited = errors.Join(unread, err), append(s.Awaited, f.Path)
		} else {
			rest = errors.Join(rest, err)
		}
	}
	return unread, rest
}

// blanks names the AsFound texts that are empty. Azure may have a value that it does not tell, and a write would erase that.
func (s Spec) blanks(k *kind.Kind) (err error) {
	if s.AsFound == nil {
		return nil
	}
	for f := range k.Fields.All() {
		parent, _ := values.Split(f.Path)
		if s.AsFound.Has(f) && slices.ContainsFunc(values.BlocksAt(s.ForProvider, parent), func(b values.Block) bool { return b[f.Name] == "" }) {
			err = errors.Join(err, fmt.Errorf("%s is empty, as an import could not read it. Set it, or if Azure has none take it out of the annotation %s", k.ManifestPath(f.Path), managed.AsFound))
		}
	}
	return err
}
