package generator

import (
	"errors"
	"fmt"
	"strings"

	"github.com/providerazure/provider-azure/internal/generator/derive"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

const sourcesFile = "config/sources.go"

// offerReferences gives the fields that still have no reference an incidental one. A field
// that holds IDs must end up with a reference, a NoRef, or a stated reason for having none.
func (r *run) offerReferences() error {
	var mistakes []error
	used := map[string]bool{}
	for _, m := range r.members {
		for _, k := range m.Kinds {
			for f := range k.Fields.All() {
				if !lacksReference(f) {
					continue
				}
				source, pattern, found := r.sourceOf(k, f)
				switch used[pattern] = true; {
				case found && source.Why == "":
					mistakes = append(mistakes, r.offer(k, f, source))
				case !found && !f.NoRef && derive.IsID(f):
					mistakes = append(mistakes, kind.Mistake(k.Declared,
						"%q holds an ID, but no reference is derived for it; name its source in %s, or say with NoSource why it has none", f.Path, sourcesFile))
				}
			}
		}
	}
	for _, source := range r.Family.Sources {
		for _, pattern := range source.Fields {
			if !used[pattern] {
				mistakes = append(mistakes, fmt.Errorf("%s: nothing uses %q, as it fits no field that lacks a reference, or the same is derived; remove it", sourcesFile, pattern))
			}
		}
	}
	return errors.Join(mistakes...)
}

// lacksReference reports whether a field could take a reference, and has none. None copies a
// secret, and a former field leaves that to its successor.
func lacksReference(f *kind.Field) bool {
	isText := !f.IsBlock() && f.Schema.Type != schema.TypeMap && f.ItemType() == schema.TypeString
	return isText && f.InSpec() && f.Ref == nil && f.Former == nil && !f.Sensitive
}

// sourceOf returns what fills a field, and the pattern that says so if that is not what is derived.
func (r *run) sourceOf(k *kind.Kind, f *kind.Field) (_ declare.Source, pattern string, found bool) {
	derived, found := r.azurerm.Source(k.Resource, f)
	found = found && !f.NoRef && (derived.Resource == "" || r.kinds[derived.Resource] != nil)
	for _, source := range r.Family.Sources {
		if pattern := source.Match(k.Resource, f.Path); pattern != "" {
			if found && source.Resource == derived.Resource && source.Reads == derived.Reads {
				break
			}
			return source, pattern, true
		}
	}
	return derived, "", found
}

func (r *run) offer(k *kind.Kind, f *kind.Field, source declare.Source) error {
	ref := declare.Reference{Resource: source.Resource, Reads: source.Reads, Incidental: true}
	if source.Resource != "" {
		target := r.kinds[source.Resource]
		if fault := r.sourceFault(f, target, source.Reads); fault != "" {
			return kind.Mistake(k.Declared, "%s can't fill %q, as %s; correct it in %s", source.Resource, f.Path, fault, sourcesFile)
		}
		ref.Member, ref.Group, ref.Kind = target.Member, target.Group, target.Name
	}
	derived := r.derived[k.Resource]
	derived.Refs = append(derived.Refs, declare.DerivedRef{Path: f.Path, Resource: ref.Resource, Reads: ref.Reads, Incidental: true})
	f.Ref, r.derived[k.Resource] = &ref, derived
	return nil
}

// sourceFault says what speaks against filling a field from a target, or returns "".
func (r *run) sourceFault(f *kind.Field, target *kind.Kind, reads string) string {
	switch {
	case target == nil:
		return "the family does not ship it"
	case reads == declare.ReadID && r.azurerm.Refuses(f, target.Resource):
		return "the field's validator refuses its IDs"
	case reads == declare.ReadID || reads == declare.ReadName || reads == declare.ReadPath:
		return ""
	case reads == declare.ReadPrincipal && (strings.HasPrefix(target.Resource, "azuread_") || target.Fields.Find("identity."+reads) != nil):
		return ""
	}
	if read := target.Fields.Find(reads); read == nil || read.Sensitive || !read.InStatus() {
		return fmt.Sprintf("its status has no %q", reads)
	}
	return ""
}
