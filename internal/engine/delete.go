package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/failure"
	"github.com/providerazure/provider-azure/internal/managed"
	"github.com/providerazure/provider-azure/internal/record"
	"github.com/providerazure/provider-azure/internal/values"
)

// maxListed bounds the resources that a message names.
const maxListed = 20

// HasNoResource reports whether an object certainly never had a resource, so
// that it can go without credentials.
func HasNoResource(o managed.Object) bool {
	r, recorded, _ := record.Of(o) // A damaged record is no record, and Assess reports it.
	return recorded && r.ID == "" && !r.Creating && r.Name == meta.GetExternalName(o)
}

func (a *Assessment) assessDeleted(ctx context.Context) error {
	id, err := a.idToDelete()
	if err != nil {
		return err
	}
	if id == "" {
		if a.Action = Release; a.outcomeUnknown() {
			a.Note = "An interrupted create may have left a resource in Azure, whose ID is not known"
		}
		return nil
	}
	if err := a.read(ctx, id); err != nil {
		return err
	}
	begun := a.Record.Creating && time.Since(meta.GetExternalCreatePending(a.Object)) < createGrace
	switch {
	case a.Presence == Missing && (begun || a.notVisibleYet()):
		return a.wait("Azure may not show the new resource yet")
	case a.Presence == Missing:
		a.Action = Release
		return nil
	case a.provisioningIs("Deleting"):
		return a.waitForAzure()
	}
	if err := a.refuseContents(ctx); err != nil {
		return err
	}
	none := cty.NullVal(a.Kind.Type())
	a.Action, a.plan = Delete, &terraform.InstanceDiff{Destroy: true, RawState: a.state.RawState, RawConfig: none, RawPlan: none}
	return nil
}

// idToDelete returns "" if the object has no resource.
func (a *Assessment) idToDelete() (string, error) {
	if a.recorded {
		return a.Record.ID, nil
	}
	// Without a record, what the object last saw counts for more than a spec that may have been edited.
	seen := values.String(a.known, "id")
	if former := a.Kind.Declared.Identity.Former; seen != "" && (former == nil || !former.MatchString(seen)) {
		return seen, nil
	}
	id, err := a.namedID()
	if err != nil && (failure.From(err).Reason == failure.ResourceNotFound || (seen == "" && failure.From(err).Reason == failure.InvalidSpec)) {
		return "", nil // Its parent is gone, or it could never have been created.
	}
	return id, err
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
	if slices.Sort(names); len(names) > maxListed {
		names = append(names[:maxListed], fmt.Sprintf("and %d more", len(names)-maxListed))
	}
	return failure.New(failure.ResourceNotEmpty, `it still holds %s. Delete them first, or have them deleted with it: set the annotation %s to their types, or to "true" for any`,
		strings.Join(names, ", "), managed.DeleteContents)
}
