package reconcile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// maxListed bounds the resources or fields that a message names.
const maxListed = 20

// Disowns reports whether a deleted object certainly leaves its resource alone, so
// that it can go without credentials. The note, if any, says what is left and why.
func Disowns(k *kind.Kind, o managed.Object, policy managed.Policy) (note string, disowns bool) {
	m, recallErr := ownership.Recall(k, o, policy)
	settings, settingsErr := ownership.SettingsOf(o.GetAnnotations(), providerconfig.Adoption{})
	// Assess reports these errors, and follows a changed external name.
	if recallErr != nil || (m.Former != nil && m.Former.Tenure != record.Seen) || (settingsErr != nil && m.Tenure != record.Seen) {
		return "", false
	}
	return leftNote(m.Record), ownership.FateOf(m.Tenure, settings) == ownership.Keep
}

func leftNote(r record.Record) string {
	switch {
	case r.ID == "":
		return ""
	case r.Tenure == record.Seen:
		return "Left " + r.ID + " alone: the object did not own it"
	}
	return "Left " + r.ID + " in Azure, as asked"
}

func (a *Assessment) assessDeleted(ctx context.Context) error {
	if a.keeps() {
		return nil
	}
	id, err := a.idToDelete(ctx)
	if err != nil {
		return err
	}
	if id == "" {
		if a.Action = Release; a.outcomeUnknown() {
			a.Note, a.Orphans = "An interrupted create may have left a resource in Azure, whose ID is not known", true
		}
		return nil
	}
	if err := a.read(ctx, id); err != nil || a.keeps() {
		return err
	}
	if err := a.findStandIn(ctx); err != nil {
		return err
	}
	switch {
	case a.Presence == Missing && (a.createInFlight() || a.notVisibleYet()):
		return a.wait("Azure may not show the new resource yet")
	case a.Presence == Missing && a.rotationStep == noStep:
		a.Action = Release
		return nil
	case a.provisioningIs("Deleting"):
		return a.waitForAzure()
	case ownership.FateOf(a.Record.Tenure, a.settings) == ownership.Undecided:
		return failure.New(failure.DeletionUndecided, "the object adopted %s only because it matched the spec, and does not own it. "+
			"Set the annotation %s, or the ProviderConfig's spec.adoption.onDelete, to %s to delete the resource, or to %s to leave it in Azure",
			a.ID, managed.OnDelete, providerconfig.OnDeleteDelete, providerconfig.OnDeleteKeep)
	}
	if err := a.refuseContents(ctx); err != nil {
		return err
	}
	if a.Action = Delete; a.Presence == Present {
		none := cty.NullVal(a.Kind.Type())
		a.plan = &terraform.InstanceDiff{Destroy: true, RawState: a.state.RawState, RawConfig: none, RawPlan: none}
	}
	return nil
}

// keeps releases an object whose resource stays, and reports whether it did.
func (a *Assessment) keeps() bool {
	if ownership.FateOf(a.Record.Tenure, a.settings) != ownership.Keep {
		return false
	}
	a.Action, a.Note = Release, leftNote(a.Record)
	return true
}

// idToDelete returns "" if the object has no resource.
func (a *Assessment) idToDelete(ctx context.Context) (string, error) {
	if id := a.heldID(); id != "" {
		return id, nil
	}
	id, err := a.namedID()
	if id == "" && err == nil && a.Record.Creating {
		if lookup := a.Kind.Declared.Identity.Lookup; lookup != nil {
			return lookup.Find(a.lister(ctx), a.arguments)
		}
		id = a.Record.ID
	}
	if err != nil && (failure.From(err).Reason == failure.ResourceNotFound || (len(a.known) == 0 && failure.From(err).Reason == failure.InvalidSpec)) {
		return "", nil // Its parent is gone, or it could never have been created.
	}
	return id, err
}

// findStandIn has a deletion take along what an interrupted rotation left beside the resource.
func (a *Assessment) findStandIn(ctx context.Context) error {
	standIn := a.Record.Rotation.StandIn
	if standIn == "" || a.Kind.Declared.Rotation == nil || strings.HasPrefix(strings.ToLower(standIn), strings.ToLower(a.ID)+"/") {
		return nil
	}
	state, _, err := a.readPool(ctx, standIn)
	if state != poolAbsent {
		a.rotationStep = dropStandIn
	}
	return err
}

func (a *Assessment) refuseContents(ctx context.Context) error {
	guarded := providerconfig.On(a.connection.Identity.Spec.Features.ResourceGroup.PreventDeletionIfContainsResources)
	permitted := strings.Split(a.Object.GetAnnotations()[managed.DeleteContents], ",")
	permits := func(what string) bool {
		return slices.ContainsFunc(permitted, func(p string) bool { return strings.EqualFold(strings.TrimSpace(p), what) })
	}
	if !a.Kind.Declared.HoldsResources || !guarded || permits("true") {
		return nil
	}
	contents, err := a.connection.List(ctx, a.ID+"/resources", ResourcesAPI)
	if contents = slices.DeleteFunc(contents, func(r Listed) bool { return permits(r.Type) }); err != nil || len(contents) == 0 {
		return err
	}
	var names []string
	for _, r := range contents {
		names = append(names, fmt.Sprintf("%s %q", r.Type, r.Name))
	}
	slices.Sort(names)
	return failure.New(failure.ResourceNotEmpty, `it still holds %s. Delete them first, or have them deleted with it: set the annotation %s to their types, or to "true" for any`,
		listed(names, ", "), managed.DeleteContents)
}
