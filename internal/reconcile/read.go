package reconcile

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A reading is what a read of a present resource gave besides its values.
type reading struct {
	state *terraform.InstanceState
	// own is the request for the resource itself, if there was one.
	own *trace.Exchange
	// provisioning is Azure's provisioning state, or "".
	provisioning string
	// readErr says why the resource, although present, could not be read whole.
	readErr error
	// keysErr says why only its secrets could not be read.
	keysErr error
	// homeless says that the resource's vault or account does not exist.
	homeless bool
}

// read finds out whether a resource exists, and what it holds. It fails if it
// can't tell.
func (a *Assessment) read(ctx context.Context, id string) error {
	a.Presence, a.ID = Unknown, id
	if err := a.checkID(id); err != nil {
		return err
	}
	if a.Record.ID != "" && !a.Kind.SameResource(a.Record.ID, id) {
		a.forget()
	}
	prior, err := a.stateOf(a.seed(id))
	if err != nil {
		return err
	}
	t := &trace.Trace{Reading: true, Fetched: a.Fetched}
	var state *terraform.InstanceState
	err = a.callOn(ctx, t, id, func(ctx context.Context, meta any) error {
		refreshed, diags := a.Kind.Terraform.RefreshWithoutUpgrade(ctx, prior, meta)
		state = refreshed
		return errorOf(diags)
	})
	a.reading = reading{state: prior, own: t.Of(id), homeless: errors.Is(err, errNoHome)}
	if doubt := t.Doubt(); doubt != nil && err == nil {
		if err = doubt.Failure.Explain(); state != nil && refusedKeys(doubt) {
			err, a.keysErr = nil, err
		}
	}
	switch {
	case err == nil && state == nil && !t.Asked():
		return failure.New(failure.ReconcileError, "azurerm calls %s missing, but has not asked Azure", id)
	case err == nil && state == nil, a.homeless, err != nil && t.Doubt() == nil && (dataPlaneLacks(id, err) || t.Gone(id)):
		a.Presence = Missing
		return nil
	case err != nil && a.own == nil:
		return err
	case err != nil:
		a.readErr = err
	default:
		if err := a.observed(ctx, state); err != nil {
			return err
		}
		a.Reads = t.Reads()
	}
	a.found()
	return nil
}

// refusedKeys reports whether Azure refused a listing of secrets, as it does to a
// reader and under a read-only lock. The rest of the read stands.
func refusedKeys(e *trace.Exchange) bool {
	return e.Method == http.MethodPost && !e.Failure.Transient()
}

// dataPlaneLacks reports whether a data plane, whose clients bypass the trace,
// has answered 404. Some of azurerm's reads take that for an error.
func dataPlaneLacks(id string, err error) bool {
	m := untracedStatus.FindStringSubmatch(err.Error())
	return strings.HasPrefix(id, "https://") && m != nil && m[1] == "404"
}

// found notes that the resource exists. azurerm may have completed its ID.
func (a *Assessment) found() {
	a.Presence, a.Record.ID = Present, a.ID
	if a.own != nil {
		a.provisioning = a.own.ProvisioningState()
	}
	if a.namedByID() && a.Record.Creating {
		a.rename(a.Kind.ExternalName(a.ID))
	}
	if a.recalled.Restored && !a.Kind.Describes(a.arguments, a.Observed) {
		a.forget()
		a.Record.ID = a.ID
	}
}

// seed returns what the resource is taken to hold before it is read. azurerm
// overwrites what Azure reports, and leaves the arguments that Azure never does.
func (a *Assessment) seed(id string) values.Block {
	prior := values.CopyBlock(a.known)
	switch {
	case strings.EqualFold(values.String(a.Applied, "id"), id):
		prior = values.CopyBlock(a.Applied)
	case len(prior) == 0 || !a.wasInOrder() || a.Record.Creating:
		arguments := values.CopyBlock(a.arguments)
		dropSecrets(a.Kind.Fields, arguments, func(*kind.Field) bool { return !a.Record.Creating })
		prior = values.Overlay(prior, arguments)
	}
	dropSecrets(a.Kind.Fields, prior, func(f *kind.Field) bool { return a.unproven(f) || a.Record.Unsent[f.Path] != "" })
	copySecrets(a.Kind.Fields, prior, a.spec, func(f *kind.Field) bool { return !a.unproven(f) })
	for f := range a.Kind.Fields.Arguments() {
		if prior[f.Name] == nil && f.Schema.Default != nil {
			prior[f.Name] = f.Default()
		}
	}
	for _, part := range a.Kind.Declared.Parts {
		if delete(prior, part.Block); a.manages(part) {
			prior[part.Block] = values.Block{}
		}
	}
	prior["id"] = id
	return prior
}

// manages reports whether the user has set a part. Reading one takes the data
// plane, which need not be reachable otherwise.
func (a *Assessment) manages(part declare.Part) bool {
	set := a.spec[part.Block]
	if a.Record.Creating {
		set = a.arguments[part.Block]
	}
	if set == nil || a.late().Covers(part.Block, set) {
		// One that the user has removed is still to be switched off.
		_, tried := a.Record.Tried[part.Block]
		return a.init[part.Block] == nil && a.Policy.ShouldUpdate() && !meta.WasDeleted(a.Object) && (tried || slices.Contains(a.Record.Set, part.Block))
	}
	return !meta.WasDeleted(a.Object)
}

// stateOf returns values as the SDK's state.
func (a *Assessment) stateOf(b values.Block) (*terraform.InstanceState, error) {
	v, err := a.Kind.ToTerraform(b)
	if err != nil {
		return nil, invalid(err)
	}
	state, err := a.Kind.Terraform.ShimInstanceStateFromValue(v)
	if err != nil {
		return nil, invalid(err)
	}
	state.RawState = v
	if timeouts := a.Kind.Terraform.Timeouts; timeouts != nil {
		err = timeouts.StateEncode(state)
	}
	return state, err
}

// valuesOf is the inverse of stateOf.
func (a *Assessment) valuesOf(state *terraform.InstanceState) (values.Block, error) {
	v, err := state.AttrsAsObjectValue(a.Kind.Type())
	if err != nil {
		return nil, err
	}
	state.RawState = v
	return a.Kind.FromTerraform(v), nil
}

func (a *Assessment) observed(ctx context.Context, state *terraform.InstanceState) error {
	observed, err := a.valuesOf(state)
	if err != nil {
		return err
	}
	a.state, a.ID, a.Observed = state, state.ID, observed

	shown := maps.Clone(observed)
	for _, part := range a.Kind.Declared.Parts {
		if last := a.known[part.Block]; last != nil && !a.manages(part) {
			shown[part.Block] = last
		}
	}
	a.Status = a.Kind.ToStatus(a.Kind.WithFormers(shown, declare.Setting{Spec: a.asWritten, Cloud: a.cloud(ctx)}))
	dropEmpty(a.Status)
	return nil
}

// dropEmpty removes empty lists and maps, which the SDK does not tell from
// absent ones reliably enough for a status that must not change by itself.
func dropEmpty(status map[string]any) {
	for name, v := range status {
		for _, inner := range values.Blocks(v) {
			dropEmpty(inner)
		}
		switch v.(type) {
		case []any, map[string]any:
			if values.IsZero(v) {
				delete(status, name)
			}
		}
	}
}

// Usable reports whether the resource was read whole, and Azure has finished making it.
func (a *Assessment) Usable() bool {
	return a.Observed != nil && !a.failed() && !a.provisioningIs("Accepted", "Creating", "Deleting", "Provisioning")
}

// busy reports whether Azure is working on the resource.
func (r reading) busy() bool { return isBusy(r.provisioning) }

func (r reading) failed() bool { return isFailed(r.provisioning) }

func (r reading) provisioningIs(states ...string) bool { return isOneOf(r.provisioning, states...) }

func isBusy(state string) bool {
	return isOneOf(state, "Accepted", "Creating", "Deleting", "InProgress", "Migrating", "Provisioning",
		"ResolvingDNS", "Scaling", "Starting", "Stopping", "Updating", "Upgrading")
}

func isFailed(state string) bool { return isOneOf(state, "Failed", "Canceled") }

func isOneOf(text string, others ...string) bool {
	return slices.ContainsFunc(others, func(s string) bool { return strings.EqualFold(s, text) })
}
