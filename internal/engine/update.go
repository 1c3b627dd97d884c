package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/diff"
	"github.com/providerazure/provider-azure/internal/failure"
	"github.com/providerazure/provider-azure/internal/kind"
	"github.com/providerazure/provider-azure/internal/values"
)

func (a *Assessment) assessPresent(ctx context.Context) error {
	a.Record.Late, a.Record.LateDone = a.late(), a.Record.LateDone || a.inherited
	finishing := a.Record.Creating && a.Policy.ShouldCreate()
	switch {
	case a.busy() && (a.Record.Creating || a.Record.Updating || a.readErr != nil || a.provisioningIs("Deleting")):
		return a.waitForAzure()
	case a.failed() && finishing:
		a.overwrite = true
		return a.cannot("create", a.planCreate(ctx))
	case a.readErr != nil:
		return a.cannot("observe", a.readErr)
	case finishing || a.Policy.ShouldUpdate():
		if err := a.compare(ctx); err != nil || a.Action != None {
			return err
		}
	case !a.failed():
		a.Record.Creating, a.Record.Updating = false, false
	}
	if a.failed() {
		return a.assessFailed()
	}
	a.lateInit()
	if _, wanted := a.Object.ConnectionSecret(); wanted && a.keysErr != nil {
		return a.cannot("read the connection details of", a.keysErr)
	}
	return nil
}

func (a *Assessment) waitForAzure() error {
	return a.wait("Azure reports the provisioning state " + a.provisioning)
}

// assessFailed is for a resource that has the spec's values, in a failed state.
func (a *Assessment) assessFailed() error {
	if a.Record.Updating && a.Kind.Declared.Resubmit && a.Policy.ShouldUpdate() {
		a.Action, a.resubmit = Update, true
		return nil
	}
	return failure.New(failure.ProvisioningFailed, "Azure reports the provisioning state %s for %s %q. Its activity log has the cause; an edit of the spec makes Azure try again",
		a.provisioning, a.Kind.Name, a.Object.GetName())
}

// late returns the values in the spec that a provider, not the user, put there.
func (a *Assessment) late() diff.Late {
	if !a.inherited {
		return diff.Late(a.Record.Late).Still(a.spec)
	}
	// What can't be converted here is reported for the spec as a whole.
	written, _ := a.Kind.FromSpec(a.Object.WrittenByProvider(), kind.ForProvider, nil)
	upgraded, _ := a.Kind.Upgrade(written, offline{})
	return diff.LateOf(a.Kind.Fields, upgraded.Values).Still(a.spec)
}

// offline is a cloud of which nothing is known.
type offline struct{}

func (offline) StorageAccountID(string) (string, error) { return "", errors.ErrUnsupported }
func (offline) Subscription() string                    { return "" }
func (offline) StorageSuffix() string                   { return "" }

func (a *Assessment) intent() diff.Intent {
	in := diff.Intent{
		Kind: a.Kind, Spec: a.spec, Init: a.init, WasSet: a.Record.Set, Known: a.wasInOrder(),
		Late: a.late(), Elsewhere: a.elsewhere,
	}
	for _, part := range a.Kind.Declared.Parts {
		if !a.manages(part) {
			in.Keep = append(in.Keep, part.Block)
		}
	}
	return in
}

// lateInit has one turn, so that a field that the user removes stays removed.
func (a *Assessment) lateInit() {
	if a.Record.LateDone || !a.Policy.ShouldLateInitialize() || a.inputErr != nil {
		return
	}
	late := a.intent().LateInit(a.Observed)
	if a.Object.WrittenAsLists() {
		// One added member would take the whole list from its field manager.
		maps.DeleteFunc(late, func(name string, _ any) bool { return a.Kind.Fields.Find(name).IsBlock() })
	}
	a.LateInit, a.Record.LateDone = a.Kind.ToSpec(late), true
	all := diff.Late{}
	maps.Copy(all, a.Record.Late)
	maps.Copy(all, diff.LateOf(a.Kind.Fields, late))
	a.Record.Late = all
}

// compare sets the Action to Update or Wait if the resource differs from the spec.
func (a *Assessment) compare(ctx context.Context) error {
	verb := "update"
	intent := a.intent()
	a.inOrder = a.Record
	a.inOrder.Creating, a.inOrder.Updating = false, false
	a.inOrder.Set, a.inOrder.Secrets = intent.UserPaths(), a.digests()
	if a.Record.Creating {
		verb, intent.Spec = "create", a.arguments
	}
	if a.inputErr != nil {
		return a.cannot(verb, a.inputErr)
	}
	merged, err := a.differ(ctx, intent)
	if err != nil {
		return a.cannot(verb, err)
	}
	a.noteRemoved(merged)
	a.trackRepairs()
	if len(a.Changes) == 0 {
		if !a.failed() {
			a.Record = a.inOrder
		}
		return nil
	}
	if err := a.refuseChanges(merged.Config, verb); err != nil {
		return err
	}
	if a.busy() {
		return a.waitForAzure()
	}
	return a.cannot(verb, a.pace())
}

// differ finds the changes. A value that the user did not ask for gives way
// where it would take a replacement.
func (a *Assessment) differ(ctx context.Context, intent diff.Intent) (diff.Merged, error) {
	for {
		merged := intent.Merge(a.Observed)
		a.Changes = nil
		if merged.Settled(a.Kind.Fields, a.Observed) {
			return merged, nil
		}
		var err error
		if a.plan, err = a.sdkDiff(ctx, a.Observed, merged.Config); err != nil {
			return merged, err
		}
		if a.Changes, err = a.changes(); err != nil {
			return merged, err
		}
		var yielded bool
		if intent, yielded = intent.Yield(merged, a.Changes); !yielded {
			return merged, nil
		}
	}
}

func (a *Assessment) noteRemoved(m diff.Merged) {
	for _, path := range slices.Concat(m.Reset, m.Kept) {
		field, fate := diff.FieldPath(path), "Azure's value stays"
		changed := slices.ContainsFunc(a.Changes, func(c diff.Change) bool { return related(c.Field.Path, field) })
		switch f := a.Kind.Fields.Find(field); {
		case !slices.Contains(m.Reset, path) || !changed:
		case f.Schema.Default != nil:
			fate = "it goes back to its default, " + values.Format(f.Default())
		default:
			fate = "it is cleared"
		}
		a.Removed = append(a.Removed, fmt.Sprintf("%s was removed from the spec: %s", a.Kind.ManifestPath(field), fate))
	}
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
