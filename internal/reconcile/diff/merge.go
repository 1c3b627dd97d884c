// Package diff decides what an existing resource should be, given its spec and
// what Azure reports, and describes the difference. It makes no requests.
package diff

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Intent is what the user asks of an existing resource.
type Intent struct {
	Kind *kind.Kind
	// Spec is spec.forProvider, and Init spec.initProvider.
	Spec, Init values.Block
	// WasSet lists the paths that the user had set when the resource was last
	// in order, and Known says whether there was such a time.
	WasSet []string
	Known  bool
	Tags   DefaultTags
	// Late values stand in the spec, but are not the user's, and count as unset.
	Late Late
	// Elsewhere and the paths in Keep have Azure's value, whatever the spec says.
	Elsewhere Elsewhere
	Keep      []string
	// Shares are what child objects have of the resource, the firmest first.
	Shares []Share
}

// Merged is the configuration that an Intent asks of azurerm.
type Merged struct {
	Config values.Block
	// Reset lists removed paths that go back to their default or are cleared, and
	// Kept those that Azure must have some value for.
	Reset, Kept []string
	// GaveWay lists unset paths that are cleared because a set one excludes them.
	GaveWay []string
	Spared  []Spared
}

// UserPaths lists the paths that the user, not late initialisation, has set, and those of the default tags.
func (in Intent) UserPaths() []string {
	paths := slices.DeleteFunc(Paths(in.Kind.Fields, in.Spec), func(path string) bool {
		return in.Late.Covers(path, values.Get(in.Spec, path))
	})
	return slices.Sorted(slices.Values(append(paths, in.defaultPaths()...)))
}

// Merge lays the spec over what Azure reports. An unset field keeps Azure's
// value, and a value that Azure already has keeps Azure's spelling, so that
// azurerm finds a difference only where the user wants one.
func (in Intent) Merge(observed values.Block) Merged {
	m := merger{Intent: in, top: level{spec: in.Spec, init: in.Init, observed: observed}}
	m.Config = m.block(in.Kind.Fields, m.top)
	return m.Merged
}

// Settled reports whether Azure plainly has the configuration already, so that
// azurerm need not be asked for a diff.
func (m Merged) Settled(fields kind.Fields, observed values.Block) bool {
	return len(m.Reset) == 0 && inPlace(fields, m.Config, observed)
}

// inPlace is satisfies, with the items of each ordered list in the same order.
func inPlace(fields kind.Fields, want, have values.Block) bool {
	for f := range fields.Arguments() {
		switch v := want[f.Name]; {
		case v == nil:
		case !f.IsBlock() || !f.IsOrdered():
			if !satisfies(kind.Fields{f}, want, have) {
				return false
			}
		case !slices.EqualFunc(values.Blocks(v), values.Blocks(have[f.Name]), func(a, b values.Block) bool { return inPlace(f.Fields, a, b) }):
			return false
		}
	}
	return true
}

// Yield returns the intent without its claim to the paths that lie behind a
// replacement and that the user has not set. It reports whether there were any.
func (in Intent) Yield(m Merged, changes []Change) (Intent, bool) {
	soft := slices.Concat(m.Reset, m.GaveWay)
	before := len(in.Keep)
	for _, path := range soft {
		related := func(c Change) bool {
			return c.Replaces && (within(FieldPath(path), c.Field.Path) || within(c.Field.Path, FieldPath(path)))
		}
		if slices.ContainsFunc(changes, related) && !slices.Contains(in.Keep, path) {
			in.Keep = append(slices.Clip(in.Keep), path)
		}
	}
	return in, len(in.Keep) > before
}

type merger struct {
	Intent
	Merged

	top level
}

// A level is one block in the three places that have it.
type level struct {
	spec, init, observed values.Block
	at                   string
	// listed says that the block is in a list, where the SDK would take a
	// computed value from whichever item has the same index.
	listed bool
}

func (m *merger) block(fields kind.Fields, l level) values.Block {
	out := values.Block{}
	for f := range fields.Arguments() {
		v := m.field(f, l)
		if m.hasDefaults(f) {
			v = m.withDefaults(f, v)
		}
		if v != nil {
			out[f.Name] = v
		}
	}
	return out
}

func (m *merger) unshared(f *kind.Field, l level) any {
	path := values.Join(l.at, f.Name)
	want, have := m.wanted(f, l), l.observed[f.Name]
	others := m.Elsewhere.Has(f) || slices.Contains(m.Keep, path)
	owned := others || m.azureOwns(f, l, want)
	if want == nil && l.init[f.Name] == nil && slices.Contains(m.WasSet, path) {
		if v, removed := m.remove(f, path, l, owned); removed {
			return v
		}
		m.Kept = append(m.Kept, path)
	}
	switch {
	case want == nil && !others && !values.IsZero(have) && m.excluded(f, l):
		m.GaveWay = append(m.GaveWay, path)
		return nil
	case want == nil && values.IsZero(have) && f.Schema.Default != nil && values.IsZero(f.Default()) && m.excluded(f, l):
		return nil // Even its default would conflict.
	case want == nil || (owned && (l.observed != nil || !f.Schema.Required)):
		if f.Schema.Computed && !l.listed && !f.SentIfConfigured && !f.Schema.Opaque {
			return nil
		}
		return keep(f, have)
	case f.Single:
		return m.single(f, path, l)
	case f.IsBlock():
		return m.list(f, path, l)
	case f.Schema.Type == schema.TypeMap:
		return m.keys(f, l)
	case f.AzureAdds != "":
		return withAzuresItems(f, want, have)
	}
	return f.Spell(want, have)
}

// wanted returns the user's value. A late one only completes a block that Azure lacks.
func (in Intent) wanted(f *kind.Field, l level) any {
	want := l.spec[f.Name]
	if want != nil && l.observed != nil && in.Late.Covers(values.Join(l.at, f.Name), want) {
		return nil
	}
	return want
}

// azureOwns goes by the value that the deciding field is about to have.
func (m *merger) azureOwns(f *kind.Field, l level, want any) bool {
	when := f.AzureOwns
	switch {
	case when == nil || l.observed == nil || (f.Raised != nil && want != nil && !f.Raised(want, l.observed[f.Name])):
		return false
	case when.Path == "":
		return true
	}
	decider := m.Kind.Fields.Find(when.Path)
	at := m.top.inside(decider.Path)
	have := at.observed[decider.Name]
	next := (&merger{Intent: m.Intent, top: m.top}).field(decider, at)
	if next == nil && decider.Schema.Computed {
		next = have
	}
	return when.Holds(next, have)
}

// inside returns the level that holds the field at a path of single blocks.
func (l level) inside(path string) level {
	parent, _ := values.Split(path)
	if parent == "" {
		return l
	}
	inner := level{at: values.Join(l.at, parent), listed: l.listed}
	inner.spec, _ = values.Get(l.spec, parent).(values.Block)
	inner.init, _ = values.Get(l.init, parent).(values.Block)
	inner.observed, _ = values.Get(l.observed, parent).(values.Block)
	return inner
}

// member returns the level inside a single block of this one.
func (l level) member(block *kind.Field) level { return l.inside(block.Name + ".*") }

// excluded reports whether the user has set a field that can't stand beside f.
func (m *merger) excluded(f *kind.Field, l level) bool {
	parent, _ := values.Split(f.Path)
	return slices.ContainsFunc(m.Kind.Rivals(f), func(rival *kind.Field) bool {
		at := l
		if other, _ := values.Split(rival.Path); other != parent {
			at = m.top.inside(rival.Path)
		}
		return !values.IsZero(m.wanted(rival, at)) && !m.Elsewhere.Has(rival)
	})
}

// withAzuresItems returns a list with the items that Azure has added to it.
func withAzuresItems(f *kind.Field, want, have any) any {
	wanted, _ := want.([]any)
	held, _ := have.([]any)
	out := slices.Clone(wanted)
	for i, item := range held {
		if text, _ := item.(string); f.IsAzures(text) && !slices.Contains(out, item) {
			out = slices.Insert(out, min(i, len(out)), item)
		}
	}
	return f.Spell(out, have)
}

// keep returns Azure's value as a configuration that changes nothing.
func keep(f *kind.Field, have any) any {
	if !f.IsBlock() {
		// Without a value, a default that is not known would switch on what Azure has off.
		if values.IsZero(have) && f.Schema.Default == nil && !f.Schema.Required && !f.Schema.Opaque {
			return nil // Even an empty value would conflict with other arguments.
		}
		return have
	}
	var items []any
	for _, b := range values.Blocks(have) {
		item := values.Block{}
		for member := range f.Fields.Arguments() {
			if v := keep(member, b[member.Name]); v != nil {
				item[member.Name] = v
			}
		}
		items = append(items, item)
	}
	switch {
	case items == nil:
		return nil
	case f.Single:
		return items[0]
	}
	return items
}

func (m *merger) single(f *kind.Field, path string, l level) any {
	inner := l.member(f)
	if inner.spec == nil {
		return values.NoBlock()
	}
	if inner.observed == nil && m.satisfiedByAbsence(f, path, inner.spec) {
		return nil
	}
	return m.block(f.Fields, inner)
}

// satisfiedByAbsence reports whether Azure's having no such block is no difference.
func (m *merger) satisfiedByAbsence(f *kind.Field, path string, want values.Block) bool {
	// Some empty blocks switch a feature on, so a new one is sent once.
	isNew := m.Known && !slices.Contains(m.WasSet, path)
	if isNew && (!f.Schema.Computed || m.isPart(f)) && len(want) == 0 {
		return false
	}
	return saysNothing(f.Fields, want)
}

func (in Intent) isPart(f *kind.Field) bool {
	return slices.ContainsFunc(in.Kind.Declared.Parts, func(p declare.Part) bool { return p.Block == f.Path })
}

func saysNothing(fields kind.Fields, b values.Block) bool {
	for f := range fields.Arguments() {
		v := b[f.Name]
		if inner, ok := v.(values.Block); ok && f.Single {
			if !saysNothing(f.Fields, inner) {
				return false
			}
		} else if !values.IsZero(v) && (f.Implied == nil || !f.Equivalent(v, f.Implied)) {
			return false
		}
	}
	return true
}

func (m *merger) list(f *kind.Field, path string, l level) any {
	wanted, inits := values.Blocks(l.spec[f.Name]), values.Blocks(l.init[f.Name])
	partners := pair(f, wanted, values.Blocks(l.observed[f.Name]))
	out := make([]any, 0, len(wanted))
	for i, want := range wanted {
		inner := level{spec: want, observed: partners[i], at: itemPath(f, path, i, want), listed: true}
		if i < len(inits) {
			inner.init = inits[i]
		}
		out = append(out, m.block(f.Fields, inner))
	}
	isAzures := func(b values.Block) bool { return f.AzureAdds != "" && b[declare.NameArgument] == f.AzureAdds }
	if held := values.Blocks(l.observed[f.Name]); slices.ContainsFunc(held, isAzures) && !slices.ContainsFunc(wanted, isAzures) {
		out = append(out, values.Blocks(keep(f, l.observed[f.Name]))[slices.IndexFunc(held, isAzures)])
	}
	return out
}

// keys merges a map. The spec owns it whole, but for the keys that are managed
// elsewhere or given only at create.
func (m *merger) keys(f *kind.Field, l level) values.Block {
	want, _ := m.wanted(f, l).(values.Block)
	have, _ := l.observed[f.Name].(values.Block)
	atCreate, _ := l.init[f.Name].(values.Block)
	out := values.Block{}
	for key, v := range want {
		if spelt, _ := f.Key(have, key); !m.Elsewhere.hasKey(f, key) {
			out[spelt] = v
		}
	}
	for key, v := range have {
		_, initial := f.Key(atCreate, key)
		if _, wanted := out[key]; !wanted && (initial || m.Elsewhere.hasKey(f, key) || isLinkTag(f, key) || f.IsAzures(key)) {
			out[key] = v
		}
	}
	return out
}
