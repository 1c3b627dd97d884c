package judge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// Disowns reports whether a deleted object certainly leaves its resource alone, so
// that it can go without credentials. The note, if any, says what is left and why.
func Disowns(k *kind.Kind, o managed.Object, policy managed.Policy) (note string, disowns bool) {
	m, recallErr := ownership.Recall(k, o, policy)
	settings, settingsErr := ownership.SettingsOf(o.GetAnnotations(), providerconfig.Spec{})
	// A reconcile reports these errors, and follows a changed external name.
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

func deleted(c Case) (Verdict, error) {
	v, fate := Open(c), ownership.FateOf(c.Record.Tenure, c.Settings)
	switch {
	case fate == ownership.Keep:
		v.Action, v.Note = Release, leftNote(c.Record)
		return v, nil
	case c.Seen.ID == "" && outcomeUnknown(c) && c.Kind.Declared.Identity.Clue != "":
		return v, askForOutcome(c)
	case c.Seen.ID == "" && mayYetBeFound(c):
		return v.waiting("Azure may not show the new resource yet"), nil
	case c.Seen.ID == "":
		if v.Action = Release; outcomeUnknown(c) {
			v.Note, v.Orphans = "An interrupted create may have left a resource in Azure, whose ID is not known", true
		}
		return v, nil
	}
	removal := Removal{Resource: c.Seen.Presence == locate.Present}
	// A stand-in that lies beside the resource, not in it, would outlive it.
	if id := c.Record.Rotation.StandIn; id != "" && c.Kind.Declared.Rotation != nil && !strings.HasPrefix(strings.ToLower(id), strings.ToLower(v.ID)+"/") {
		state, known := c.Pools[id]
		if !known {
			return v.askingForPool(id, "delete"), nil
		}
		removal.StandIn, v.Rotating = state != PoolAbsent, state != PoolAbsent
	}
	switch {
	case !removal.Resource && (createInFlight(c) || locate.NotVisibleYet(c.Subject)):
		return v.waiting("Azure may not show the new resource yet"), nil
	case mayBeHidden(c):
		return v, failure.New(failure.AzureRefused, "Azure denies the read of %s, as it does both for one that is gone and without the right to it. "+
			"If it is there, restore that right. %s", v.ID, ownership.LetGo)
	case removal == Removal{}:
		v.Action = Release
		return v, nil
	case c.Seen.Provisioning.Phase == driver.Deleting:
		return v.waitingFor(c.Seen.Provisioning), nil
	case c.Settings.Protected:
		return v, failure.New(failure.DeletionProtected, "%s is protected. Set the annotation %s to \"false\" to delete it, or %s to %s to leave it in Azure and let the object go",
			v.ID, managed.DeletionProtection, managed.OnDelete, providerconfig.OnDeleteKeep)
	case asksForParent(c):
		return v.asking(AskParent, "delete"), nil
	case parentOf(c) != "":
		v.Action, v.Note = Release, fmt.Sprintf("Left %s to %s, whose spec has it inline", v.ID, parentOf(c))
		return v, nil
	case fate == ownership.Undecided:
		return v, failure.New(failure.DeletionUndecided, "the object adopted %s only because it matched the spec, and does not own it. "+
			"Set the annotation %s, or the ProviderConfig's spec.adoption.onDelete, to %s to delete the resource, or to %s to leave it in Azure",
			v.ID, managed.OnDelete, providerconfig.OnDeleteDelete, providerconfig.OnDeleteKeep)
	}
	if v, err := vetContents(c, v); err != nil || v.isFinal() {
		return v, err
	}
	v.Action, v.Work = Delete, removal
	return v, nil
}

// vetContents keeps a resource while it holds others that the user has not given up.
func vetContents(c Case, v Verdict) (Verdict, error) {
	permitted := strings.Split(c.Object.GetAnnotations()[managed.DeleteContents], ",")
	permits := func(what string) bool {
		return slices.ContainsFunc(permitted, func(p string) bool { return strings.EqualFold(strings.TrimSpace(p), what) })
	}
	switch {
	case c.Kind.Declared.Gathers != "" && !permits("true"):
		return v, vetGathered(c)
	case c.Kind.Declared.Dependents != nil && !permits("true"):
		return vetDependents(c, v)
	case !c.Kind.Declared.HoldsResources || !c.Features.GuardsContents() || permits("true"):
		return v, nil
	case c.Contents == nil:
		return v.asking(AskContents, "delete"), nil
	}
	var names []string
	for _, r := range *c.Contents {
		if !permits(r.Type) {
			names = append(names, fmt.Sprintf("%s %q", r.Type, r.Name))
		}
	}
	if slices.Sort(names); len(names) == 0 {
		return v, nil
	}
	return v, failure.New(failure.ResourceNotEmpty, `it still holds %s. Delete them first, or have them deleted with it: set the annotation %s to their types, or to "true" for any`,
		listed(names, ", "), managed.DeleteContents)
}

// vetDependents refuses a deletion that would take more than the resource.
func vetDependents(c Case, v Verdict) (Verdict, error) {
	if c.Contents == nil {
		return v.asking(AskContents, "delete"), nil
	}
	var names []string
	for _, r := range *c.Contents {
		names = append(names, strconv.Quote(r.Name))
	}
	if slices.Sort(names); len(names) == 0 {
		return v, nil
	}
	return v, failure.New(failure.ResourceNotEmpty, `its %s would be deleted with it: %s. To allow that, set the annotation %s to "true". `+
		"To leave it all in Azure when the object is deleted, set %s to %s",
		c.Kind.Declared.Dependents.Collection, listed(names, ", "), managed.DeleteContents, managed.OnDelete, providerconfig.OnDeleteKeep)
}

// vetGathered refuses a deletion that would move what others have put in the resource.
func vetGathered(c Case) error {
	path := c.Kind.Declared.Gathers
	if c.Seen.Observed() == nil {
		return c.Seen.Incomplete
	}
	own, _ := values.Get(c.Spec.Arguments, path).([]any)
	if c.Late.Covers(path, own) {
		own = nil
	}
	items, _ := values.Get(c.Seen.Observed(), path).([]any)
	var others []string
	for _, item := range items {
		if !slices.ContainsFunc(own, func(o any) bool { return strings.EqualFold(fmt.Sprint(o), fmt.Sprint(item)) }) {
			others = append(others, fmt.Sprint(item))
		}
	}
	if slices.Sort(others); len(others) == 0 {
		return nil
	}
	return failure.New(failure.ResourceNotEmpty, `it still holds %s, which its user has not listed in %s. Move them first, or have the deletion move them out: set the annotation %s to "true"`,
		listed(others, ", "), c.Kind.ManifestPath(path), managed.DeleteContents)
}
