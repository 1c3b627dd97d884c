package reconcile

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// createGrace is how long a new resource may take to show in reads.
const createGrace = 30 * time.Second

// WithCreateDefaults returns a copy of arguments with the values that config/
// gives a create in place of unset ones.
func WithCreateDefaults(k *kind.Kind, arguments values.Block) values.Block {
	out := values.CopyBlock(arguments)
	for path, declared := range k.Declared.Fields {
		parent, name := values.Split(path)
		for _, b := range values.BlocksAt(out, parent) {
			if b[name] == nil && declared.CreateDefault != nil {
				b[name] = values.Copy(declared.CreateDefault)
			}
		}
	}
	return out
}

func (a *Assessment) assessMissing(ctx context.Context) error {
	if err := a.assessRotation(ctx, false); err != nil || a.Action != None {
		return a.cannot("update", err)
	}
	switch {
	case a.notVisibleYet():
		a.Presence = Unknown
		return a.wait("Azure has created the resource, but does not show it yet")
	case a.outcomeUnknown() && a.Policy.ShouldCreate():
		a.Presence = Unknown
		return a.cannot("create", failure.New(failure.CreateOutcomeUnknown,
			"an earlier create was interrupted, and the ID that it was given is not known. If the resource exists in Azure, set %s to its ID. "+
				"If not, remove the annotation %s", externalName, meta.AnnotationKeyExternalCreatePending))
	case !a.createInFlight():
		// Whatever comes to have this ID is not what the object had.
		id := a.Record.ID
		a.Record, a.secretDigests = a.Record.WithoutResource(), nil
		a.Record.ID = id
	}
	if !a.Policy.ShouldCreate() {
		return a.cannot("observe", failure.New(failure.ResourceNotFound, "Azure has no resource %s, and spec.managementPolicies does not allow creating it", cmp.Or(a.ID, "like this")))
	}
	if madeUp := a.makeUpPassword(); madeUp || len(a.known) > 0 {
		a.known, a.secretDigests = nil, nil
		a.decode(ctx) // initProvider's Secrets count again, and old hints don't.
	}
	return a.cannot("create", a.planCreate(ctx))
}

func (a *Assessment) notVisibleYet() bool {
	return len(a.known) == 0 && a.Record.ID != "" && a.Record.Tenure == record.Owned && meta.ExternalCreateSucceededDuring(a.Object, createGrace)
}

// createInFlight reports whether a create that has not ended well may yet show its resource.
func (a *Assessment) createInFlight() bool {
	return a.Record.Creating && time.Since(meta.GetExternalCreatePending(a.Object)) < createGrace
}

// outcomeUnknown reports whether a create may have made a resource that can't be found.
func (a *Assessment) outcomeUnknown() bool {
	// Another provider has let azurerm pick the name that we would generate.
	unpredictable := a.ID == "" || a.generates()
	return a.Record.Creating && a.Record.ID == "" && unpredictable && a.Kind.Declared.Identity.Lookup == nil &&
		!meta.GetExternalCreatePending(a.Object).IsZero()
}

func (a *Assessment) planCreate(ctx context.Context) error {
	if a.inputErr != nil {
		return a.inputErr
	}
	if len(a.unenforced) > 0 && !a.overwrite {
		return failure.New(failure.InvalidSpec, "%s. Remove it to create the resource without", strings.Join(a.unenforced, "; "))
	}
	arguments := a.createArguments()
	if err := errors.Join(Validate(a.Kind, arguments)...); err != nil {
		return invalid(err)
	}
	id, err := a.predictedID(arguments)
	if err == nil && id != "" {
		err = a.checkID(id)
	}
	if err != nil {
		return err
	}
	if a.overwrite && !strings.EqualFold(id, a.ID) {
		return failure.New(failure.ProvisioningFailed, "the create of %s failed, and the spec no longer describes that resource. "+
			"Restore the spec, or delete the object and create it again", a.ID)
	}
	a.ID, a.Changes = id, diff.Compare(a.Kind.Fields, nil, arguments, kind.ForProvider)
	if err := a.checkSoftDeleted(ctx, values.String(arguments, "location")); err != nil {
		return err
	}
	if adjust := a.Kind.Declared.AtCreate; adjust != nil {
		adjust(arguments)
	}
	a.state = &terraform.InstanceState{RawState: cty.NullVal(a.Kind.Type())}
	if a.plan, err = a.sdkDiff(ctx, nil, arguments, arguments); err != nil {
		return err
	}
	a.Action = Create
	a.inOrder = record.Record{
		Name: a.ExternalName, Filled: a.Record.Filled, ID: id, Tenure: record.Owned, Late: a.late(), LateDone: a.Record.LateDone,
		Set: a.intent().UserPaths(), Secrets: a.digests(), Salt: a.Record.Salt,
	}
	return nil
}
