package diff

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A Standing is how far a child object has its share of a parent. The firmest comes first.
type Standing int

// The standings.
const (
	// Holds is for an object that manages its share. It prevails over the parent's spec.
	Holds Standing = iota
	// Changing is Holds for one that is still to act on its spec.
	Changing
	// Wants is for one whose spec may lead to the share. It only keeps that from being removed.
	Wants
	// Foreseen is Wants for an object that a plan takes to succeed.
	Foreseen
)

// A Share is an item or a setting of a resource that an object of a child kind manages.
type Share struct {
	Pair declare.Pair
	// Key has the values of the members of the pair's key.
	Key values.Block
	// Object is the child's title, and Resource the key of the resource that it holds.
	Object, Resource string
	Standing         Standing
	// Secret says that the child has given Azure a sensitive value.
	Secret bool
}

// has reports whether an item of a list is the share.
func (s Share) has(item any) bool {
	members, isBlock := item.(values.Block)
	if !isBlock {
		members = values.Block{"": item}
	}
	for member := range s.Pair.Key {
		a, b := s.Key[member], members[member]
		if (!values.IsZero(a) || !values.IsZero(b)) && !strings.EqualFold(values.Format(a), values.Format(b)) {
			return false
		}
	}
	return true
}

// An Outcome is what the parent's spec would have done to a share.
type Outcome int

// The outcomes.
const (
	// Unlisted is for a share that the spec leaves out, and Disputed for one that it gives other values.
	Unlisted Outcome = iota
	Disputed
	// Frozen is for a share that can't be sent back as it is, so that its whole field must stay.
	Frozen
)

// A Spared is a share that keeps Azure's value in spite of the spec.
type Spared struct {
	Share
	// Path is that of the field that has it.
	Path    string
	Outcome Outcome
}

// Asks reports whether the user has put a share into the spec, to be enforced.
func (in Intent) Asks(s Share) bool {
	f, list := in.Kind.Fields.Find(s.Pair.Path), in.Kind.ListOf(s.Pair)
	if f == nil || s.Pair.Hidden || in.Elsewhere.Has(f) {
		return false
	}
	if list == nil {
		want := values.Get(in.Spec, f.Path)
		return !values.IsZero(want) && !in.Late.Covers(f.Path, want)
	}
	items, _ := values.Get(in.Spec, list.Path).([]any)
	return !in.Late.Covers(list.Path, items) && slices.ContainsFunc(items, func(item any) bool {
		members, _ := item.(values.Block)
		return s.has(item) && (f == list || !values.IsZero(members[f.Name]))
	})
}

// field merges one field, but for the shares that children have in it.
func (m *merger) field(f *kind.Field, l level) any {
	var items, wholes []Share
	for _, s := range m.Shares {
		switch {
		case s.Pair.Path != f.Path:
		case m.Kind.ListOf(s.Pair) == f:
			items = append(items, s)
		case s.has(l.observed) && (s.Standing < Wants || (m.wanted(f, l) == nil && !s.Pair.Hidden)):
			wholes = append(wholes, s)
		}
	}
	if items == nil && wholes == nil {
		return m.unshared(f, l)
	}
	path, have, trial := values.Join(l.at, f.Name), l.observed[f.Name], merger{Intent: m.Intent, top: m.top}
	v, unreadable := trial.aroundItems(f, l, items)
	blockers, blocked := slices.Concat(wholes, unreadable), trial.alters(f, l, v)
	if len(blockers) == 0 || !blocked {
		m.Reset, m.Kept = append(m.Reset, trial.Reset...), append(m.Kept, trial.Kept...)
		m.GaveWay, m.Spared = append(m.GaveWay, trial.GaveWay...), append(m.Spared, trial.Spared...)
		return v
	}
	for i, s := range blockers {
		outcome := Unlisted
		switch {
		case s.Pair.Hidden || i >= len(wholes):
			outcome = Frozen
		case m.wanted(f, l) != nil && !inPlace(kind.Fields{f}, values.Block{f.Name: v}, l.observed):
			outcome = Disputed
		}
		m.Spared = append(m.Spared, Spared{Share: s, Path: path, Outcome: outcome})
	}
	return keep(f, have)
}

// alters reports whether the value that was merged for a field, and for no other, would change Azure's.
func (m *merger) alters(f *kind.Field, l level, v any) bool {
	if v == nil {
		return !values.IsZero(l.observed[f.Name]) && (!f.Schema.Computed || l.listed)
	}
	losesMember := slices.ContainsFunc(m.Reset, func(path string) bool { return FieldPath(path) != f.Path })
	return losesMember || !inPlace(kind.Fields{f}, values.Block{f.Name: v}, l.observed)
}

// aroundItems merges a list as if Azure lacked the children's items, and puts those back in their
// places. It also returns the shares that have a secret which Azure does not tell.
func (m *merger) aroundItems(f *kind.Field, l level, shares []Share) (_ any, unreadable []Share) {
	wanted, _ := m.wanted(f, l).([]any)
	held, _ := l.observed[f.Name].([]any)
	var rest []any
	theirs := map[int]Share{}
	for i, item := range held {
		j := slices.IndexFunc(shares, func(s Share) bool { return s.has(item) })
		listed := j >= 0 && slices.ContainsFunc(wanted, shares[j].has)
		if j < 0 || listed {
			rest = append(rest, item)
		}
		if j >= 0 && (!listed || shares[j].Standing < Wants) {
			theirs[i] = shares[j]
		}
	}
	if len(theirs) == 0 {
		return m.unshared(f, l), nil
	}
	l.observed = values.CopyBlock(l.observed)
	l.observed[f.Name] = rest
	v := m.unshared(f, l)
	if v == nil && f.Schema.Computed && !l.listed {
		v = keep(f, rest)
	}
	out, _ := values.Copy(v).([]any)
	for i, item := range held {
		s, isTheirs := theirs[i]
		if !isTheirs {
			continue
		}
		members, _ := item.(values.Block)
		if s.Secret && lacksSecret(f, members) {
			unreadable = append(unreadable, s)
		}
		spared, same := Spared{Share: s, Path: values.Join(l.at, f.Name)}, keep(f, []any{item}).([]any)[0]
		j := slices.IndexFunc(out, s.has)
		if j < 0 {
			out, m.Spared = slices.Insert(out, min(i, len(out)), same), append(m.Spared, spared)
			continue
		}
		if want, _ := out[j].(values.Block); !satisfies(f.Fields, want, members) {
			spared.Outcome = Disputed
			m.Spared = append(m.Spared, spared)
		}
		out[j] = same
	}
	return out, unreadable
}

func lacksSecret(list *kind.Field, item values.Block) bool {
	return slices.ContainsFunc(list.Fields, func(f *kind.Field) bool {
		return f.Sensitive && f.Argument && f.Former == nil && values.IsZero(item[f.Name])
	})
}

// isChilds reports whether an item of a merged list is there only for a child's sake.
func (in Intent) isChilds(f *kind.Field, item values.Block, written []values.Block) bool {
	return slices.ContainsFunc(in.Shares, func(s Share) bool {
		return s.Pair.Path == f.Path && s.Key != nil && s.has(item) && !slices.ContainsFunc(written, func(b values.Block) bool { return s.has(b) })
	})
}
