package engine

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/failure"
	"github.com/providerazure/provider-azure/internal/managed"
	"github.com/providerazure/provider-azure/internal/trace"
	"github.com/providerazure/provider-azure/internal/values"
)

// An Outcome is how an operation ended.
type Outcome struct {
	Err error
	// Applied holds the resource's values after a create or update that succeeded.
	Applied values.Block
	// ID is the resource's, if azurerm got as far as giving one.
	ID string
	// Resubmitted says that an update that had failed was sent again. Later reads
	// show how that ends, and until then Err stands.
	Resubmitted bool

	// wrote is false only if Azure certainly changed nothing.
	wrote bool
}

// Remember stores in an object what the assessment has learnt.
func (a *Assessment) Remember(o managed.Object) {
	if a.ExternalName != "" {
		meta.SetExternalName(o, a.ExternalName)
	}
	if a.Presence != Unknown {
		a.Record.Put(o)
	}
	if len(a.LateInit) > 0 {
		values.Set(o.Object, "spec.forProvider", withLate(o.ForProvider(), a.LateInit))
	}
}

// Show brings an object's status.atProvider up to date. A read that failed
// erases nothing that was known of the same resource.
func (a *Assessment) Show(o managed.Object) {
	switch {
	case a.Status != nil:
		o.SetAtProvider(a.Status)
	case a.Presence == Missing, a.Presence == Present && a.known == nil:
		unstructured.RemoveNestedField(o.Object, "status", "atProvider")
	}
}

func withLate(spec, late map[string]any) map[string]any {
	if spec == nil {
		return late
	}
	for name, v := range late {
		if inner, ok := v.(map[string]any); ok {
			set, _ := spec[name].(map[string]any)
			v = withLate(set, inner)
		}
		spec[name] = v
	}
	return spec
}

// Begin marks the operation in an object, which must be saved before Apply: a
// process that takes over finds the resource by it.
func (a *Assessment) Begin(o managed.Object) {
	r := a.Record
	switch a.Action {
	case Create:
		r = a.inOrder
		r.Creating = true
		meta.SetExternalCreatePending(o, time.Now())
	case Update:
		r.Updating = true
	}
	r.Put(o)
}

// Apply carries out a Create, Update or Delete, however long it takes. The trace
// shows meanwhile what Azure refuses.
func (a *Assessment) Apply(ctx context.Context, t *trace.Trace) Outcome {
	var out Outcome
	var err error
	if a.Action != Delete {
		err = a.connection.register(t.Context(ctx))
	}
	switch {
	case err != nil:
	case a.resubmit:
		if _, _, err = a.connection.send(t.Context(ctx), http.MethodPut, a.own.URL, a.own.Reply()); err == nil {
			out.Resubmitted = true
			err = failure.New(failure.ProvisioningFailed, "the last update ended in the provisioning state %s, and has been sent again", a.provisioning)
		}
	case a.Action == Delete:
		err = a.connection.following(ctx, t, func(ctx context.Context) error { return a.apply(ctx, t, &out) })
	default:
		err = a.apply(ctx, t, &out)
		out.wrote = t.MayHaveWritten()
	}
	out.Err = a.Explain(err)
	return out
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
	err := a.call(ctx, t, a.ID, func(ctx context.Context, meta any) error {
		result, diags := resource.Apply(ctx, a.state, a.plan, meta)
		state = result
		return errorOf(diags)
	})
	if state != nil {
		out.ID = state.ID
	}
	switch {
	case err != nil || a.Action == Delete:
		return err
	case out.ID != "":
		out.Applied, err = a.valuesOf(state)
	case a.ID == "":
		err = errors.New("the resource was gone as soon as Azure had made it")
	}
	return err
}

// Finish stores in an object how its operation ended.
func (a *Assessment) Finish(o managed.Object, out Outcome) {
	if name := strings.TrimSpace(meta.GetExternalName(o)); a.Action == Delete || (name != "" && name != a.ExternalName) {
		return // Meanwhile the object has been pointed at another resource.
	}
	r := a.Record
	switch {
	case a.resubmit:
		return // The next reads show how it ends.
	case out.Err == nil:
		r = a.inOrder
		r.Repairs = r.Repairs.Accepted(a.differences, time.Now(), a.Poll)
	case out.wrote && a.Action == Create:
		r = a.inOrder
		r.Creating = true
	case out.wrote:
		r.Updating = true
	}
	if out.ID != "" && (out.wrote || out.Err == nil) {
		r.ID = out.ID
	}
	if a.Action == Create {
		if out.Err != nil {
			meta.SetExternalCreateFailed(o, time.Now())
		} else {
			meta.SetExternalCreateSucceeded(o, time.Now())
		}
	}
	// An update can give a vault's secret or certificate a new version, and so a new ID.
	if a.namedByID() && out.Err == nil && (a.Action == Create || a.Kind.Declared.Identity.Short != nil) {
		r.Name = a.Kind.ExternalName(r.ID)
		meta.SetExternalName(o, r.Name)
	}
	r.Put(o)
}
