// Package diff decides what an existing resource should be, given its spec and
// what Azure reports, and describes the difference. It makes no requests.
package diff

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/providerazure/provider-azure/internal/declare"
	"github.com/providerazure/provider-azure/internal/kind"
	"github.com/providerazure/provider-azure/internal/values"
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
	Late   Late
	// Elsewhere and the paths in Keep have Azure's value, whatever the spec says.
	Elsewhere Elsewhere
	Keep      []string
}

// Merged is the configuration that an Intent asks of azurerm.
type Merged struct {
	Config values.Block
	// Reset lists removed paths that go back to their default, and Kept those
	// where Azure's value stays.
	Reset, Kept []string
}

// UserPaths lists the paths that the user, not late initialisation, has set.
func (in Intent) UserPaths() []string {
	return slices.DeleteFunc(Paths(in.Kind.Fields, in.Spec), func(path string) bool {
		return in.Late.Covers(path, values.Get(in.Spec, path))
	})
}

// Merge lays the spec over what Azure reports. An unset field keeps Azure's
// value, and a value that Azure already has keeps Azure's spelling, so that
// azurerm finds a difference only where the user wants one.
func (in Intent) Merge(observed values.Block) Merged {
	m := merger{Intent: in}
	m.Config = m.block(in.Kind.Fields, level{spec: in.Spec, init: in.Init, observed: observed})
	return m.Merged
}

// Settled reports whether Azure plainly has the configuration already, so that
// azurerm need not be asked for a diff.
func (m Merged) Settled(fields kind.Fields, observed values.Block) bool {
	return len(m.Reset) == 0 && inPlace(fields, m.Config, observed)
}

// inPlace is satisfies, with the items of each list in the same order.
func inPlace(fields kind.Fields, want, have values.Block) bool {
	for f := range fields.Arguments() {
		switch v := want[f.Name]; {
		case v == nil:
		case !f.IsBlock() || f.Schema.Type == schema.TypeSet:
			if !satisfies(kind.Fields{f}, want, have) {
				return false
			}
		case !slices.EqualFunc(values.Blocks(v), values.Blocks(have[f.Name]), func(a, b values.Block) bool { return inPlace(f.Fields, a, b) }):
			return false
		}
	}
	return true
}

// Yield returns the intent without its claim to the paths, removed or
// late-initialised, that lie behind a replacement. It reports whether there
// were any.
func (in Intent) Yield(m Merged, changes []Change) (Intent, bool) {
	soft := slices.Clone(m.Reset)
	for path := range in.Late {
		soft = append(soft, path)
	}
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
		if v := m.field(f, l); v != nil {
			out[f.Name] = v
		}
	}
	return out
}

func (m *merger) field(f *kind.Field, l level) any {
	path := values.Join(l.at, f.Name)
	want, have := l.spec[f.Name], l.observed[f.Name]
	owned := m.Elsewhere.has(f) || slices.Contains(m.Keep, path) || m.azureOwns(f, l)
	if want == nil && l.init[f.Name] == nil && slices.Contains(m.WasSet, path) {
		if !owned && !f.Schema.Computed && !f.Schema.Required {
			m.Reset = append(m.Reset, path)
			return m.cleared(f, l)
		}
		m.Kept = append(m.Kept, path)
	}
	switch {
	case want == nil || (owned && (l.observed != nil || !f.Schema.Required)):
		if f.Schema.Computed && !l.listed {
			return nil
		}
		return keep(f, have)
	case f.Single:
		return m.single(f, path, l)
	case f.IsBlock():
		return m.list(f, path, l)
	case f.Schema.Type == schema.TypeMap:
		return m.keys(f, l)
	}
	return f.Spell(want, have)
}

// azureOwns goes by the value that the deciding sibling is about to have.
func (m *merger) azureOwns(f *kind.Field, l level) bool {
	name := f.AzureOwns.Sibling
	if name == "" {
		return f.AzureOwns.Declared
	}
	parent, _ := values.Split(f.Path)
	sibling := m.Kind.Fields.Find(values.Join(parent, name))
	next := (&merger{Intent: m.Intent}).field(sibling, l)
	if next == nil && sibling.Schema.Computed {
		next = l.observed[name]
	}
	return f.AzureOwns.Holds(values.Block{name: next})
}

// cleared is what stays of a removed field: the keys that others manage.
func (m *merger) cleared(f *kind.Field, l level) any {
	if f.Schema.Type == schema.TypeMap {
		if rest := m.keys(f, l); len(rest) > 0 {
			return rest
		}
	}
	return nil
}

// keep returns Azure's value as a configuration that changes nothing.
func keep(f *kind.Field, have any) any {
	if !f.IsBlock() {
		if values.IsZero(have) && f.Schema.Default == nil && !f.Schema.Required {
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
	inner := level{at: path, listed: l.listed}
	inner.spec, _ = l.spec[f.Name].(values.Block)
	inner.init, _ = l.init[f.Name].(values.Block)
	inner.observed, _ = l.observed[f.Name].(values.Block)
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
	if f.Schema.Computed && m.Late.Covers(path, want) {
		return true
	}
	// Some empty blocks switch a feature on, so a new one is sent once.
	isPart := slices.ContainsFunc(m.Kind.Declared.Parts, func(p declare.Part) bool { return p.Block == path })
	isNew := m.Known && !slices.Contains(m.WasSet, path) && !m.Late.Covers(path, want)
	if isNew && (!f.Schema.Computed || isPart) && len(want) == 0 {
		return false
	}
	return saysNothing(f.Fields, want)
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
	out := make([]any, len(wanted))
	for i, want := range wanted {
		inner := level{spec: want, observed: partners[i], at: itemPath(f, path, i, want), listed: true}
		if i < len(inits) {
			inner.init = inits[i]
		}
		out[i] = m.block(f.Fields, inner)
	}
	return out
}

// pair finds the item of Azure's that each wanted item describes, or nil: the
// one that has all its values, else its name, else its place in a list whose
// length is the same.
func pair(f *kind.Field, wanted, observed []values.Block) []values.Block {
	name := func(b values.Block) string { return values.String(b, "name") }
	claims := match(len(wanted), len(observed), func(i, j int) bool { return satisfies(f.Fields, wanted[i], observed[j]) })
	partners := make([]values.Block, len(wanted))
	for j, i := range claims {
		partners[i] = observed[j]
	}
	for _, matches := range []func(i, j int) bool{
		func(i, j int) bool {
			return name(wanted[i]) != "" && strings.EqualFold(name(wanted[i]), name(observed[j]))
		},
		func(i, j int) bool {
			return i == j && name(wanted[i]) == "" && len(wanted) == len(observed) && (f.Schema.Type == schema.TypeList || len(wanted) == 1)
		},
	} {
		for i := range wanted {
			for j := 0; j < len(observed) && partners[i] == nil; j++ {
				if _, taken := claims[j]; !taken && matches(i, j) {
					partners[i], claims[j] = observed[j], i
				}
			}
		}
	}
	return partners
}

// match gives as many of n items as it can one of m places that fits, its own
// for preference, and returns the item in each place. An item that fits several
// makes way for one that fits fewer.
func match(n, m int, fits func(item, place int) bool) map[int]int {
	claims := map[int]int{}
	var rest []int
	for item := range n {
		if item < m && fits(item, item) {
			claims[item] = item
		} else {
			rest = append(rest, item)
		}
	}
	var settle func(item int, tried []bool) bool
	settle = func(item int, tried []bool) bool {
		for place := range m {
			if tried[place] || !fits(item, place) {
				continue
			}
			tried[place] = true
			if other, taken := claims[place]; !taken || settle(other, tried) {
				claims[place] = item
				return true
			}
		}
		return false
	}
	for _, item := range rest {
		settle(item, make([]bool, m))
	}
	return claims
}

// satisfies reports whether have holds every value that want sets.
func satisfies(fields kind.Fields, want, have values.Block) bool {
	for f := range fields.Arguments() {
		v := want[f.Name]
		if v == nil {
			continue
		}
		if !f.IsBlock() {
			if !f.Equivalent(v, have[f.Name]) {
				return false
			}
			continue
		}
		wanted, observed := values.Blocks(v), values.Blocks(have[f.Name])
		if len(wanted) != len(observed) {
			return false
		}
		for i, partner := range pair(f, wanted, observed) {
			if partner == nil || !satisfies(f.Fields, wanted[i], partner) {
				return false
			}
		}
	}
	return true
}

// keys merges a map. The spec owns it whole, but for the keys that are managed
// elsewhere or given only at create.
func (m *merger) keys(f *kind.Field, l level) values.Block {
	want, _ := l.spec[f.Name].(values.Block)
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
		if _, wanted := out[key]; !wanted && (initial || m.Elsewhere.hasKey(f, key) || isLinkTag(f, key)) {
			out[key] = v
		}
	}
	return out
}
