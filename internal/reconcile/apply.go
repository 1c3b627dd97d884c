package reconcile

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// An Outcome is how an operation ended.
type Outcome struct {
	Err error
	// Applied holds the resource's values after a create or update that succeeded,
	// and after a create that failed once Azure had told a secret.
	Applied values.Block
	// ID is the resource's, if azurerm got as far as giving one.
	ID string
	// Resubmitted says that an update that had failed was sent again. Later reads
	// show how that ends, and until then Err stands.
	Resubmitted bool
	// Discovered says that a create ran into a resource that no read had shown. Err
	// is then not worth showing: the next assessment compares that resource.
	Discovered bool

	// wrote is false only if Azure certainly changed nothing.
	wrote bool
	// obstacle is the ID of the resource that azurerm found in a create's way.
	obstacle string
}

// Apply carries out a Create, Update or Delete, however long it takes. The trace
// shows meanwhile what Azure refuses.
func (a *Assessment) Apply(ctx context.Context, t *trace.Trace) Outcome {
	var out Outcome
	var err error
	if a.Action != Delete {
		err = a.connection.register((&trace.Trace{}).Context(ctx)) // Its writes are not the resource's.
	}
	switch {
	case err != nil:
	case a.resubmit:
		if _, _, err = a.connection.send(t.Context(ctx), http.MethodPut, a.own.URL, a.own.Reply()); err == nil {
			out.Resubmitted = true
			err = failure.New(failure.ProvisioningFailed, "the last update ended in the provisioning state %s, and has been sent again", a.provisioning)
		}
	case a.Action == Delete:
		if err = a.takeRotationStep(ctx, t); err == nil && a.plan != nil {
			remove := func(ctx context.Context) error { return a.apply(ctx, t, &out) }
			err = a.deleteFromHome(ctx, func(ctx context.Context) error { return a.connection.following(ctx, t, remove) })
		}
	default:
		err = a.write(ctx, t, &out)
	}
	out.Err = a.Explain(err)
	return out
}

func (a *Assessment) write(ctx context.Context, t *trace.Trace, out *Outcome) error {
	release, err := a.reserveStandIn(ctx)
	defer release()
	if err == nil {
		err = a.takeRotationStep(ctx, t)
	}
	if err == nil && a.plan != nil {
		err = a.apply(ctx, t, out)
	}
	// The trace can't see what a data plane answered, but a create that it refused gave no ID.
	refused := a.Action == Create && err != nil && out.ID == "" && !t.Wrote() && failure.From(err).Reason == failure.AzureRefused
	out.wrote = t.MayHaveWritten() && !refused && out.obstacle == ""
	if !strings.Contains(out.obstacle, "/") {
		out.obstacle = "" // azurerm has told only a name, by which nothing can be read.
	}
	out.Discovered = out.obstacle != "" && a.obstacleAt(out.obstacle) != a.recalled.Obstacle
	return err
}

func (a *Assessment) obstacleAt(id string) record.Obstacle {
	return record.Obstacle{ID: id, Generation: a.Object.GetGeneration()}
}

// Explain words a failure of the operation.
func (a *Assessment) Explain(err error) error {
	verb := a.Action
	if a.Record.Creating && verb == Update {
		verb = Create
	}
	return a.finished(a.cannot(string(verb), err))
}

func (a *Assessment) apply(ctx context.Context, t *trace.Trace, out *Outcome) error {
	// The SDK replaces a resource whenever a diff says so. Only the one function
	// that the action needs is left for it to call.
	resource := *a.Kind.Terraform
	if a.Action != Delete {
		resource.Delete, resource.DeleteContext = nil, nil //nolint:staticcheck // Most of azurerm uses these forms.
	}
	if a.Action != Create {
		resource.Create, resource.CreateContext = nil, nil //nolint:staticcheck // Most of azurerm uses these forms.
	}
	for _, attribute := range a.plan.Attributes {
		attribute.RequiresNew = false
	}
	if resource.Timeouts != nil {
		if err := resource.Timeouts.DiffEncode(a.plan); err != nil {
			return err
		}
	}
	var state *terraform.InstanceState
	err := a.callOn(ctx, t, a.ID, func(ctx context.Context, meta any) error {
		result, diags := resource.Apply(ctx, a.state, a.plan, meta)
		err := errorOf(diags)
		if state = result; err != nil && a.Action == Create {
			out.obstacle = a.obstacleIn(err.Error())
		}
		return err
	})
	if state != nil {
		out.ID = state.ID
	}
	switch {
	case err != nil && a.Action == Create && out.ID != "":
		if partial, _ := a.valuesOf(state); len(GivenOnce(a.Kind, partial)) > 0 {
			out.Applied = partial
		}
		return err
	case err != nil || a.Action == Delete:
		return err
	case out.ID != "":
		out.Applied, err = a.valuesOf(state)
	case a.ID == "":
		err = errors.New("the resource was gone as soon as Azure had made it")
	}
	return err
}
