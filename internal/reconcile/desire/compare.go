package desire

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// Intent returns what the user asks of a resource, and has asked before.
func Intent(s locate.Subject, observed values.Block) diff.Intent {
	in := diff.Intent{
		Kind: s.Kind, Spec: s.Spec.ForProvider, Init: s.Spec.InitProvider, WasSet: s.Record.Set, Known: s.Record.WasInOrder(),
		Late: s.Late, Elsewhere: s.Spec.Elsewhere, Tags: s.Rules.DefaultTags,
	}
	if tried := diff.Tried(s.Record.Tried); len(tried) > 0 {
		in.WasSet = slices.Concat(in.WasSet, tried.Reached(InPublic(s.Kind, observed)))
	}
	for _, part := range s.Kind.Declared.Parts {
		if !manages(s, part) {
			in.Keep = append(in.Keep, part.Block)
		}
	}
	sent, adopting := Sent(s), !s.Record.WasInOrder() || s.Record.Inherited
	for path, f := range s.Kind.Declared.Fields {
		if f.AzureMoves && ((adopting && f.MovesOften) || sent[path] == "" || sent[path] == s.Record.Sent[path]) {
			in.Keep = append(in.Keep, path)
		}
	}
	return in
}

// Sent returns, for the record, the digests of the spec's values for the fields that Azure moves.
func Sent(s locate.Subject) (digests map[string]string) {
	for path, f := range s.Kind.Declared.Fields {
		if !f.AzureMoves || values.Get(s.Spec.ForProvider, path) == nil {
			continue
		}
		if digests == nil {
			digests = map[string]string{}
		}
		digests[path] = diff.Digest(values.Get(s.Spec.ForProvider, path))
	}
	return digests
}

// enforced is the Intent that a comparison goes by. An unfinished create still has initProvider to apply.
func enforced(s locate.Subject, observed values.Block) diff.Intent {
	intent := Intent(s, observed)
	if s.Record.Creating {
		intent.Spec = s.Spec.Arguments
	}
	return intent
}

// A Planner answers a proposal, as a driver does.
type Planner func(driver.Proposal) (driver.Plan, error)

// NeedsReplacement is why most removals are stuck.
const NeedsReplacement = "Azure would have to replace the resource to remove it"

// A Comparison is how a resource differs from the spec.
type Comparison struct {
	diff.Merged
	Changes []diff.Change
	// Write makes the changes, and Faults speak against them.
	Write  driver.Write
	Faults driver.Faults
	// Stuck says, by path, why what the user has removed can't be removed in Azure.
	Stuck map[string]string
	// Err says why there is no comparison.
	Err error
}

// Matches reports whether the resource has all that the spec sets.
func (c *Comparison) Matches() bool { return c != nil && c.Err == nil && len(c.Changes) == 0 }

// Compare finds the changes from a resource to the spec. It takes Azure to have the
// values that the record calls unsent. It plans only if something differs.
func Compare(s locate.Subject, seen locate.Sighting, shares []diff.Share, plan Planner, validate Validator) Comparison {
	if s.Spec.Err != nil {
		return Comparison{Err: s.Spec.Err}
	}
	intent, from := enforced(s, seen.Observed()), driver.Proposal{Target: s.Target(seen.ID), Prior: seen.State}
	intent.Shares, from.Prior.Values = shares, withUnsent(s, seen.Observed())
	c := settle(s, intent, from, plan)
	if gone := removalsAnswered(c, s.Record.Repairs); len(gone) > 0 {
		intent.Keep = slices.Concat(intent.Keep, gone)
		c = settle(s, intent, from, plan)
	}
	if len(c.Changes) > 0 && s.Spec.Lacking != nil {
		return Comparison{Err: s.Spec.Lacking}
	}
	if len(c.Changes) > 0 {
		// Azure's own values need not pass validators that have grown stricter.
		c.Faults = validate(withoutBlanks(s.Kind.Fields, c.Config, intent.Spec)).About(func(path string) bool {
			return slices.ContainsFunc(c.Changes, func(change diff.Change) bool { return values.Related(change.Field.Path, path) })
		})
	}
	return c
}

// withoutBlanks leaves out the empty values that a configuration has only to hold off unknown
// defaults. A validator would take them for set.
func withoutBlanks(fields kind.Fields, config, spec values.Block) values.Block {
	out := values.CopyBlock(config)
	for f := range fields.All() {
		parent, _ := values.Split(f.Path)
		if !f.Schema.Opaque || f.Schema.Required || f.IsBlock() || values.Get(spec, f.Path) != nil {
			continue
		}
		for _, b := range values.BlocksAt(out, parent) {
			if values.IsZero(b[f.Name]) {
				delete(b, f.Name)
			}
		}
	}
	return out
}

// settle plans until nothing that the user did not ask for would take a replacement.
func settle(s locate.Subject, intent diff.Intent, p driver.Proposal, plan Planner) Comparison {
	c, observed := Comparison{Stuck: map[string]string{}}, p.Prior.Values
	for yielded := true; yielded; {
		c.Merged, c.Changes = intent.Merge(observed), nil
		completeTenants(s, c.Config, observed)
		if c.Settled(intent.Kind.Fields, observed) {
			break
		}
		p.Prior.Values, p.Config, p.Configured = c.Aligned(intent.Kind.Fields, observed), c.Config, intent.Configured(c.Merged)
		planned, err := plan(p)
		if err != nil {
			return Comparison{Err: err}
		}
		c.Changes, c.Write = changesOf(s, planned), planned.Write
		intent, yielded = intent.Yield(c.Merged, c.Changes)
		for _, path := range c.Reset {
			if slices.Contains(intent.Keep, path) {
				c.Stuck[path] = NeedsReplacement
			}
		}
	}
	for _, path := range intent.InForce(c.Merged, observed, c.Changes) {
		c.Stuck[path] = s.Kind.Provider() + " has no way to remove it"
	}
	for _, path := range c.Reset {
		if f := s.Kind.Fields.Find(path); s.Record.Partial && f != nil && f.IsList() && f.IsBlock() && !values.IsZero(values.Get(c.Config, path)) {
			c.Stuck[path] = "the record had no room for which of its items were the spec's, and only an empty list removes them all"
		}
	}
	return c
}

// changesOf lists what a plan changes, without the differences that are none. A
// rebuild that the spec doesn't permit counts as a replacement.
func changesOf(s locate.Subject, plan driver.Plan) []diff.Change {
	changes := diff.Compare(s.Kind.Fields, plan.Before, plan.After, kind.ForProvider)
	for i, c := range changes {
		through := s.Kind.RebuiltThrough(c.Field)
		changes[i].Replaces = (through != "" && values.String(s.Spec.ForProvider, through) == "") || replaces(s.Kind, c) ||
			slices.ContainsFunc(plan.Replacing, func(path string) bool { return values.Related(path, c.Field.Path) })
	}
	return changes
}

// replaces reports whether a change is of a field that is declared to need a replacement, or takes one away.
func replaces(k *kind.Kind, c diff.Change) bool {
	for path, f := range k.Declared.Fields {
		around := len(c.Field.Path) < len(path)
		if f.Replaces && values.Related(path, c.Field.Path) && (!around || c.New == nil) {
			return true
		}
	}
	return false
}

// removalsAnswered lists the removed paths that still differ only because Azure
// has put a value of its own in their place.
func removalsAnswered(c Comparison, repairs record.Repairs) []string {
	return slices.DeleteFunc(slices.Clone(c.Reset), func(path string) bool {
		changes := slices.DeleteFunc(slices.Clone(c.Changes), func(c diff.Change) bool { return !values.Related(c.Field.Path, diff.FieldPath(path)) })
		return len(changes) == 0 || slices.ContainsFunc(changes, func(c diff.Change) bool {
			last := repairs[c.Path]
			return last.Tries == 0 || last.Wanted != diff.Digest(c.New) || !diff.Gone(c, last.Seen != diff.Digest(c.Old))
		})
	})
}
