package engine

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/declare"
	"github.com/providerazure/provider-azure/internal/failure"
	"github.com/providerazure/provider-azure/internal/record"
	"github.com/providerazure/provider-azure/internal/trace"
	"github.com/providerazure/provider-azure/internal/values"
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
}

// read finds out whether a resource exists, and what it holds. It fails if it
// can't tell.
func (a *Assessment) read(ctx context.Context, id string) error {
	a.Presence, a.ID = Unknown, id
	if err := a.checkID(id); err != nil {
		return err
	}
	if a.Record.ID != "" && !strings.EqualFold(a.Record.ID, id) {
		a.known = nil
	}
	prior, err := a.stateOf(a.seed(id))
	if err != nil {
		return err
	}
	t := &trace.Trace{Reading: true, Fetched: a.Fetched}
	var state *terraform.InstanceState
	err = a.call(ctx, t, id, func(ctx context.Context, meta any) error {
		refreshed, diags := a.Kind.Terraform.RefreshWithoutUpgrade(ctx, prior, meta)
		state = refreshed
		return errorOf(diags)
	})
	a.reading = reading{state: prior, own: t.Of(id)}
	if doubt := t.Doubt(); doubt != nil && err == nil {
		if err = doubt.Failure.Explain(); state != nil && refusedKeys(doubt) {
			err, a.keysErr = nil, err
		}
	}
	switch {
	case err == nil && state == nil, err != nil && t.Doubt() == nil && (dataPlaneLacks(id, err) || a.parentGone(ctx, t, id)):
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
	a.found(id)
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

// parentGone reports whether a read failed because the resource's parent is gone.
func (a *Assessment) parentGone(ctx context.Context, t *trace.Trace, id string) bool {
	if t.Gone(id) {
		return true
	}
	account := a.connection.accountIn(id)
	subscription := a.connection.ambient.Subscription
	if account == "" || t.Of(id) != nil || (strings.HasPrefix(id, "/") && !strings.Contains(strings.ToLower(id), strings.ToLower(subscription))) {
		return false
	}
	_, err := a.connection.findAccount(ctx, account)
	return err != nil && failure.From(err).Reason == failure.ResourceNotFound
}

// found notes that the resource with an ID exists. azurerm may have completed that ID.
func (a *Assessment) found(id string) {
	a.Presence = Present
	if a.own != nil {
		a.provisioning = a.own.ProvisioningState()
	}
	if a.Record.ID != "" && a.known == nil && !strings.EqualFold(a.Record.ID, id) {
		a.Record = record.Record{Name: a.ExternalName}
	}
	a.Record.ID = a.ID
	if a.namedByID() && a.Record.Creating {
		a.nameAfterID()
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
		prior = values.Overlay(prior, a.arguments)
	}
	a.seedSecrets(a.Kind.Fields, prior, a.spec)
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
	return set != nil && !meta.WasDeleted(a.Object) && !a.late().Covers(part.Block, set)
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

// IsOfSort reports whether Azure's representation of the resource is of a sort.
func (a *Assessment) IsOfSort(sort declare.Sort) bool {
	var body map[string]any
	if a.own == nil || json.Unmarshal(a.own.Reply(), &body) != nil {
		return false
	}
	value, _ := fieldpath.Pave(body).GetString(sort.Path) // Other sorts may lack the path.
	return strings.EqualFold(value, sort.Value)
}

// busy reports whether Azure is working on the resource.
func (r reading) busy() bool {
	return r.provisioningIs("Accepted", "Creating", "Deleting", "InProgress", "Migrating", "Provisioning",
		"ResolvingDNS", "Scaling", "Starting", "Stopping", "Updating", "Upgrading")
}

func (r reading) failed() bool { return r.provisioningIs("Failed", "Canceled") }

func (r reading) provisioningIs(states ...string) bool {
	return slices.ContainsFunc(states, func(s string) bool { return strings.EqualFold(s, r.provisioning) })
}
