package kind

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// ResourceKey is the same for two IDs, of whatever kinds, exactly if objects that
// hold them manage the same thing. It is empty for no ID.
func (k *Kind) ResourceKey(id string) string {
	if id == "" {
		return ""
	}
	if key := k.Declared.Identity.Key; key != nil {
		id = key(id)
	}
	versioned := k.Declared.Identity.Versioned
	if versioned {
		id = id[:max(strings.LastIndexByte(id, '/'), 0)]
	}
	// Resource Manager ignores letter case, and a data plane may not.
	if versioned || strings.HasPrefix(id, "/") {
		id = strings.ToLower(id)
	}
	if k.IsPart() {
		return k.Resource + " " + id
	}
	return id
}

// SameResource reports whether two of the kind's IDs name one resource.
func (k *Kind) SameResource(a, b string) bool { return k.ResourceKey(a) == k.ResourceKey(b) }

// IsPart reports whether the kind has no ID of its own in Azure: it manages a
// setting under its parent's ID, or a link under several IDs joined by "|".
func (k *Kind) IsPart() bool {
	return k.Declared.Identity.OfParent || slices.ContainsFunc(k.templates, func(t template) bool {
		return (len(t) == 1 && t[0].text == "") || slices.ContainsFunc(t, func(p piece) bool { return strings.Contains(p.text, "|") })
	})
}

// Fits reports whether an ID has the form of the kind's. Any does if Azure assigns them.
func (k *Kind) Fits(id string) bool {
	return len(k.templates) == 0 || slices.ContainsFunc(k.templates, func(t template) bool { return t.pattern().MatchString(id) })
}

// MayHold reports whether an object of the kind could stand for the resource that
// one of another kind, or the same, has under an ID.
func (k *Kind) MayHold(other *Kind, id string) bool {
	mine, theirs := k.Declared.Identity.Prefix, other.Declared.Identity.Prefix
	if mine != nil && theirs != nil && *mine != "" && *mine == *theirs {
		return true
	}
	return k == other || (len(k.templates) > 0 && k.ResourceKey(id) == other.ResourceKey(id) && k.Fits(id))
}

// NameOf returns the external name that stands for an ID, or "" if the ID doesn't tell.
func (k *Kind) NameOf(id string) string {
	identity := k.Declared.Identity
	if identity.Naming == declare.ByID {
		return k.ExternalName(id)
	}
	for _, t := range k.templates {
		i := slices.IndexFunc(t, func(p piece) bool { return p.field != "" && p.field == identity.Argument })
		if groups := t.pattern().FindStringSubmatch(id); groups != nil && i >= 0 {
			return groups[i+1]
		}
	}
	return ""
}

// Describes reports whether no argument that identifies a resource has another
// value than the observed one. It passes over those that either side lacks.
func (k *Kind) Describes(arguments, observed values.Block) bool {
	var paths []string
	for _, t := range k.templates {
		paths = append(paths, t.fields()...)
	}
	if lookup := k.Declared.Identity.Lookup; lookup != nil {
		paths = append(paths, lookup.By...)
	}
	return !slices.ContainsFunc(paths, func(path string) bool {
		want, have := values.String(arguments, path), values.String(observed, path)
		return want != "" && have != "" && !strings.EqualFold(want, have) && !k.Fields.Find(path).Equivalent(want, have)
	})
}

// WithoutCredentials returns a copy of forProvider or initProvider that lacks the
// sensitive values that it holds as plain text.
func (k *Kind) WithoutCredentials(spec map[string]any) map[string]any {
	out := values.CopyBlock(spec)
	k.dropCredentials(k.Fields, out)
	return out
}

func (k *Kind) dropCredentials(fields Fields, spec map[string]any) {
	for _, f := range fields {
		if k.IsPlainCredential(f) {
			delete(spec, f.JSON)
		}
		for _, inner := range values.Blocks(spec[f.JSON]) {
			k.dropCredentials(f.Fields, inner)
		}
	}
}

// IsPlainCredential reports whether the spec holds a sensitive value itself at the field.
func (k *Kind) IsPlainCredential(f *Field) bool {
	if f.Former != nil && f.Former.Successor != "" && !f.Sensitive {
		return k.Fields.Find(f.Former.Successor).Sensitive
	}
	return f.Inline
}

// IsTwin reports whether a field only reads another from a Secret.
func (k *Kind) IsTwin(f *Field) bool {
	return f.Former != nil && f.Former.Successor != "" && k.Fields.Find(f.Former.Successor).Twin == f
}
