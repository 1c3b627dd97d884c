package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

func (a *Assessment) intent() diff.Intent {
	in := diff.Intent{
		Kind: a.Kind, Spec: a.spec, Init: a.init, WasSet: a.Record.Set, Known: a.wasInOrder(),
		Late: a.late(), Elsewhere: a.elsewhere,
	}
	if tried := diff.Tried(a.Record.Tried); len(tried) > 0 {
		in.WasSet = slices.Concat(in.WasSet, tried.Reached(a.observedInPublic()))
	}
	for _, part := range a.Kind.Declared.Parts {
		if !a.manages(part) {
			in.Keep = append(in.Keep, part.Block)
		}
	}
	return in
}

// A comparison is what the spec asks of the resource.
type comparison struct {
	diff.Merged

	// stuck says, by path, why what the user has removed can't be removed in Azure.
	stuck map[string]string
}

// enforce sets the Action to Update or Wait if the resource differs from the spec.
func (a *Assessment) enforce(ctx context.Context) error {
	verb := "update"
	if a.Record.Creating || a.Refused() {
		verb = "create"
	}
	observed := a.withholdSecrets(true)
	c, compareErr := a.compare(ctx, observed)
	if gone := a.removalsAnswered(c.Reset); compareErr == nil && len(gone) > 0 {
		c, compareErr = a.compare(ctx, observed, gone...)
	}
	if compareErr != nil && !a.settings.Always {
		return a.cannot(verb, compareErr)
	}
	if err := cmp.Or(a.adopt(), a.cannot(verb, compareErr)); err != nil {
		return err
	}
	intent := a.intent()
	a.noteRemoved(c)
	a.noteStale(intent)
	a.trackRepairs()
	if err := a.assessRotation(ctx, a.rebuilds()); err != nil || a.Action != None {
		return a.cannot(verb, err)
	}
	stuck := slices.Sorted(maps.Keys(c.stuck))
	if len(a.Changes) == 0 {
		if !a.failed() {
			a.Record = a.recordInOrder(intent, stuck)
		}
		return a.cannot(verb, a.refuseRemovals(c, stuck))
	}
	if err := a.refuseChanges(c.Config, verb); err != nil {
		return err
	}
	if a.busy() {
		return a.waitForAzure()
	}
	a.inOrder = a.recordInOrder(intent, slices.Concat(stuck, c.Reset))
	if a.named() {
		a.inOrder.Tenure = record.Owned // An update that succeeds brings the resource into sync.
	}
	return a.cannot(verb, a.pace())
}

// recordInOrder is the record for when Azure has the spec, but for some removed
// paths that are still to be checked.
func (a *Assessment) recordInOrder(intent diff.Intent, unchecked []string) record.Record {
	r := a.Record
	r.Creating, r.Updating, r.Inherited, r.Tried = false, false, false, nil
	r.Set = slices.Compact(slices.Sorted(slices.Values(slices.Concat(intent.UserPaths(), intent.Pending(unchecked)))))
	r.Secrets = maps.Clone(a.digests())
	maps.DeleteFunc(r.Secrets, func(path, _ string) bool { return r.Unsent[path] != "" })
	return r
}

// compare finds the changes from observed values to the spec. What the user did
// not ask for gives way where it would take a replacement. The paths to keep have Azure's value.
func (a *Assessment) compare(ctx context.Context, observed values.Block, keep ...string) (c comparison, err error) {
	if a.inputErr != nil {
		return c, a.inputErr
	}
	intent := a.intent()
	if intent.Keep = append(intent.Keep, keep...); a.Record.Creating {
		intent.Spec = a.arguments
	}
	c.stuck = map[string]string{}
	for yielded := true; yielded; {
		c.Merged, a.Changes = intent.Merge(observed), nil
		if c.Settled(a.Kind.Fields, observed) {
			break
		}
		if a.state, err = a.stateOf(observed); err != nil {
			return c, err
		}
		if a.plan, err = a.sdkDiff(ctx, observed, c.Config, intent.Configured(c.Merged)); err != nil {
			return c, err
		}
		if a.Changes, err = a.changes(); err != nil {
			return c, err
		}
		intent, yielded = intent.Yield(c.Merged, a.Changes)
		for _, path := range c.Reset {
			if slices.Contains(intent.Keep, path) {
				c.stuck[path] = "Azure would have to replace the resource to remove it"
			}
		}
	}
	for _, path := range intent.InForce(c.Merged, observed, a.Changes) {
		c.stuck[path] = "azurerm has no way to remove it"
	}
	a.matches = len(a.Changes) == 0
	return c, nil
}

func (a *Assessment) noteRemoved(c comparison) {
	for _, path := range slices.Concat(c.Reset, c.Kept) {
		field, fate := diff.FieldPath(path), "it is cleared"
		switch f := a.Kind.Fields.Find(field); {
		case c.stuck[path] != "":
			continue
		case !slices.Contains(c.Reset, path):
			fate = "Azure's value stays"
		case f.Schema.Default != nil:
			fate = "it goes back to its default, " + values.Format(f.Default())
		case f.Schema.Computed && f.Implied != nil:
			fate = "it goes back to its default, " + values.Format(f.Implied)
		}
		a.Removed = append(a.Removed, fmt.Sprintf("%s was removed from the spec: %s", a.Kind.ManifestPath(field), fate))
	}
}

// refuseRemovals is the lasting failure of an object whose resource has what its user took out.
func (a *Assessment) refuseRemovals(c comparison, stuck []string) error {
	if len(stuck) == 0 {
		return nil
	}
	causes := make([]string, len(stuck))
	for i, path := range stuck {
		causes[i] = fmt.Sprintf("%s was removed from the spec, but is still in force: %s", a.Kind.ManifestPath(diff.FieldPath(path)), c.stuck[path])
	}
	return failure.New(failure.RemovalImpossible, "%s. Restore it, or name it in the annotation %s to accept Azure's value", strings.Join(causes, "; "), managed.IgnoreChanges)
}

// refuseChanges returns why the changes must not be sent to Azure, or nil.
func (a *Assessment) refuseChanges(config values.Block, verb string) error {
	if a.keysErr != nil && slices.ContainsFunc(a.Changes, func(c diff.Change) bool { return c.Field.Sensitive }) {
		return a.cannot("observe", a.keysErr)
	}
	// Azure's own values need not pass validators that have grown stricter.
	faults := validate(a.Kind, config, func(path string) bool {
		return slices.ContainsFunc(a.Changes, func(c diff.Change) bool { return related(c.Field.Path, path) })
	})
	if len(faults) > 0 {
		return a.cannot(verb, invalid(errors.Join(faults...)))
	}
	var refused []string
	step := "Restore the value, or delete the object and create it again."
	for _, c := range a.Changes {
		if !c.Replaces {
			continue
		}
		refused = append(refused, fmt.Sprintf("%s cannot change from %s to %s", c.Path, c.Show(c.Old), c.Show(c.New)))
		if through := a.rebuiltThrough(c.Field); through != "" {
			step = fmt.Sprintf("Restore the value, or set %s to have the nodes rebuilt.", a.Kind.ManifestPath(through))
		}
	}
	if refused == nil {
		return nil
	}
	return failure.New(failure.ReplacementRefused, "%s: Azure would have to replace %s %q. %s", strings.Join(refused, ", and "), a.Kind.Name, a.Object.GetName(), step)
}

// related reports whether one of two fields is, or holds, the other.
func related(a, b string) bool {
	return strings.HasPrefix(a+".", b+".") || strings.HasPrefix(b+".", a+".")
}
