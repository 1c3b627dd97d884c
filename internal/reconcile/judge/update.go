package judge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// enforce is for an object that may update, or is still to finish its create.
func enforce(c Case) (Verdict, error) {
	verb := "update"
	if c.Record.Creating || c.IsStranger() {
		verb = "create"
	}
	c.Record.Secrets = desire.Superseded(c.Subject)
	if c.Record.Unsent = desire.Unsent(c.Subject, c.Seen.Observed(), true); !c.Settings.Replace {
		c.Record.Asked = nil
	}
	switch {
	case c.Comparison == nil:
		return Open(c).asking(AskComparison, verb), nil
	case c.Comparison.Err != nil && !c.Settings.Always:
		return Open(c), c.Cannot(verb, c.Comparison.Err)
	case c.IsStranger() && !c.Settings.Always && c.Comparison.Matches() && openPaths(c) != nil:
		// It is no match that rests on what a child disputes, or may not get.
		v, err := yieldToChildren(c, Open(c))
		return v, c.Cannot(verb, err)
	}
	v, err := adopt(c)
	if err = cmp.Or(err, c.Cannot(verb, c.Comparison.Err)); err != nil {
		return v, err
	}
	intent, repairs := desire.Intent(c.Subject, c.Seen.Observed()), repairsOf(c)
	v.Removed, v.Ignored = removedNotes(c.Kind, *c.Comparison), slices.Concat(v.Ignored, staleNotes(intent, c.Seen.Observed()))
	if c.Record.Partial {
		v.Ignored = append(v.Ignored, "a field that is removed from an item of a list keeps Azure's value: the annotations leave no room to remember what each item has set")
	}
	v.Record.Repairs = v.Record.Repairs.Observed(repairs)
	if v, err = rotate(c, v, verb); err != nil || v.isFinal() {
		return v, c.Cannot(verb, err)
	}
	c.Record = v.Record
	if v, err := replace(c, v); err != nil || v.isFinal() {
		return v, err
	}
	stuck := slices.Sorted(maps.Keys(c.Comparison.Stuck))
	if id := uncommitted(c); id != "" && len(v.Changes) == 0 {
		v.Action, v.Work = Update, Commit{ID: id, InOrder: inOrder(c, intent, slices.Concat(stuck, openPaths(c)))}
		v.Note = "Commit " + id + ", as the last write has not"
		return v, nil
	}
	if len(v.Changes) == 0 {
		if c.Seen.Provisioning.Phase != driver.Failed {
			v.Record = inOrder(c, intent, slices.Concat(stuck, openPaths(c)))
		}
		if err = refuseRemovals(c, stuck); err == nil {
			v, err = yieldToChildren(c, v)
		}
		return v, c.Cannot(verb, err)
	}
	if err := refuseChanges(c, verb); err != nil {
		return v, err
	}
	if c.Seen.Provisioning.Phase.Busy() {
		return v.waitingFor(c.Seen.Provisioning), nil
	}
	change := withRotation(c, Change{Write: c.Comparison.Write, Repairs: repairs, InOrder: inOrder(c, intent, slices.Concat(stuck, openPaths(c), c.Comparison.Reset))})
	if c.Record.Named() {
		change.InOrder.Tenure = record.Owned // An update that succeeds brings the resource into sync.
	}
	v, err = pace(c, v, change)
	return v, c.Cannot(verb, err)
}

// uncommitted returns the ID of what an unfinished write has still to commit, or "".
func uncommitted(c Case) string {
	commit := c.Kind.Declared.Commit
	if commit == nil || c.Seen.Provisioning.Phase == driver.Failed {
		return ""
	}
	// What has the action is itself created with nothing to commit.
	if id := kind.Through(c.Seen.ID, commit.Collection); c.Record.Updating || (c.Record.Creating && id != c.Seen.ID) {
		return id
	}
	return ""
}

// inOrder is the record for when Azure has the spec, but for some removed paths
// that are still to be checked.
func inOrder(c Case, intent diff.Intent, unchecked []string) record.Record {
	r := c.Record
	r.Creating, r.Updating, r.Inherited, r.Tried = false, false, false, nil
	r.Replacement, r.Asked, r.Partial = record.Replacement{}, asked(c), r.Partial && len(unchecked) > 0
	r.Set = slices.Compact(slices.Sorted(slices.Values(slices.Concat(intent.UserPaths(), intent.Pending(unchecked)))))
	r.Secrets, r.Sent = maps.Clone(c.Digests), desire.Sent(c.Subject)
	maps.DeleteFunc(r.Secrets, func(path, _ string) bool { return r.Unsent[path] != "" })
	return r
}

func removedNotes(k *kind.Kind, c desire.Comparison) (notes []string) {
	for _, path := range slices.Concat(c.Reset, c.Kept) {
		field, fate := diff.FieldPath(path), "it is cleared"
		switch f := k.Fields.Find(field); {
		case c.Stuck[path] != "":
			continue
		case !slices.Contains(c.Reset, path):
			fate = "Azure's value stays"
		case f.Schema.Default != nil:
			fate = "it goes back to its default, " + values.Format(f.Default())
		case f.Schema.Computed && f.Implied != nil:
			fate = "it goes back to its default, " + values.Format(f.Implied)
		}
		notes = append(notes, fmt.Sprintf("%s was removed from the spec: %s", k.ManifestPath(field), fate))
	}
	return notes
}

// staleNotes explain why the spec has values that Azure lacks and won't be given.
func staleNotes(intent diff.Intent, observed values.Block) (notes []string) {
	for _, path := range intent.Stale(observed) {
		notes = append(notes, intent.Kind.ManifestPath(path)+" is not enforced: a provider copied it into the spec, and Azure has another value now. "+
			"To enforce it, put it in your manifest")
	}
	return notes
}

// refuseRemovals is the lasting failure of an object whose resource has what its user took out.
func refuseRemovals(c Case, stuck []string) error {
	if len(stuck) == 0 {
		return nil
	}
	causes := make([]string, len(stuck))
	for i, path := range stuck {
		causes[i] = fmt.Sprintf("%s was removed from the spec, but is still in force: %s", c.Kind.ManifestPath(diff.FieldPath(path)), c.Comparison.Stuck[path])
	}
	return failure.New(failure.RemovalImpossible, "%s. Restore it, or name it in the annotation %s to accept Azure's value", strings.Join(causes, "; "), managed.IgnoreChanges)
}

// refuseChanges returns why the changes must not be sent to Azure, or nil.
func refuseChanges(c Case, verb string) error {
	changes := c.Comparison.Changes
	if c.Seen.SecretsRefused != nil && slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Field.Sensitive }) {
		return c.Cannot("observe", c.Seen.SecretsRefused)
	}
	if err := c.Comparison.Faults.Err(); err != nil {
		return c.Cannot(verb, failure.Invalid(err))
	}
	for f := range c.Kind.Fields.All() {
		if f.RefusesChange == nil || !slices.ContainsFunc(changes, func(c diff.Change) bool { return values.Related(c.Field.Path, f.Path) }) {
			continue
		}
		if err := f.RefusesChange(values.Get(c.Seen.Observed(), f.Path), values.Get(c.Comparison.Config, f.Path)); err != nil {
			return c.Cannot(verb, failure.Invalid(fmt.Errorf("%s: %w", c.Kind.ManifestPath(f.Path), err)))
		}
	}
	return refuseReplacement(c)
}
