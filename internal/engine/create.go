package engine

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/diff"
	"github.com/providerazure/provider-azure/internal/failure"
	"github.com/providerazure/provider-azure/internal/kind"
	"github.com/providerazure/provider-azure/internal/record"
	"github.com/providerazure/provider-azure/internal/values"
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
	switch {
	case a.notVisibleYet():
		a.Presence = Unknown
		return a.wait("Azure has created the resource, but does not show it yet")
	case !a.Policy.ShouldCreate():
		return a.cannot("observe", failure.New(failure.ResourceNotFound, "Azure has no resource %s, and spec.managementPolicies does not allow creating it", a.ID))
	case a.outcomeUnknown():
		a.Presence = Unknown
		return a.cannot("create", failure.New(failure.CreateOutcomeUnknown,
			"an earlier create was interrupted, and the ID that it was given is not known. If the resource exists in Azure, set %s to its ID. "+
				"If not, remove the annotation %s", externalName, meta.AnnotationKeyExternalCreatePending))
	}
	if madeUp := a.makeUpPassword(); madeUp || len(a.known) > 0 {
		a.known, a.secretDigests = nil, nil
		a.decode(ctx) // initProvider's Secrets count again, and old hints don't.
	}
	return a.cannot("create", a.planCreate(ctx))
}

func (a *Assessment) notVisibleYet() bool {
	return len(a.known) == 0 && a.Record.ID != "" && meta.ExternalCreateSucceededDuring(a.Object, createGrace)
}

// outcomeUnknown reports whether a create may have made a resource that can't be found.
func (a *Assessment) outcomeUnknown() bool {
	if meta.GetExternalCreatePending(a.Object).IsZero() || !a.namedByID() {
		return false
	}
	if a.inherited {
		// The other provider let azurerm pick the name.
		return a.ExternalName == "" && meta.ExternalCreateIncomplete(a.Object) && (a.ID == "" || a.generates())
	}
	return a.Record.Creating && a.Record.ID == ""
}

func (a *Assessment) planCreate(ctx context.Context) error {
	if a.inputErr != nil {
		return a.inputErr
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
	if adjust := a.Kind.Declared.AtCreate; adjust != nil {
		adjust(arguments)
	}
	a.state = &terraform.InstanceState{RawState: cty.NullVal(a.Kind.Type())}
	if a.plan, err = a.sdkDiff(ctx, nil, arguments); err != nil {
		return err
	}
	a.Action = Create
	a.inOrder = record.Record{
		Name: a.ExternalName, ID: id, Late: a.late(), LateDone: a.Record.LateDone || a.inherited,
		Set: a.intent().UserPaths(), Secrets: a.digests(),
	}
	return nil
}
