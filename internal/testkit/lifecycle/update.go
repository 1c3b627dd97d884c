package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

func parseUpdate(o managed.Object) (values.Block, error) {
	text, ok := o.GetAnnotations()[managed.LifecycleUpdate]
	if !ok {
		return nil, nil
	}
	var patch values.Block
	if err := yaml.UnmarshalStrict([]byte(text), &patch); err != nil || len(patch) == 0 {
		return nil, fmt.Errorf(`the annotation %s is %q, but must hold fields of spec.forProvider in YAML, such as "tags: {stage: live}"`, managed.LifecycleUpdate, text)
	}
	return patch, nil
}

// asUpdated returns the object with its update.
func (o *object) asUpdated() managed.Object {
	updated := o.asWritten()
	patch := values.Block{"spec": values.Block{"forProvider": o.update}}
	// Neither call can fail: both arguments are JSON objects, and the patch leaves the kind.
	merged, _ := jsonpatch.MergePatch([]byte(values.Format(updated.Object)), []byte(values.Format(patch)))
	_ = updated.UnmarshalJSON(merged)
	return updated
}

func (r *run) update(ctx context.Context) error {
	if all(r.resources, func(o *object) bool { return o.update == nil }) {
		r.chooseTags(ctx)
	}
	updated := slices.DeleteFunc(slices.Clone(r.resources), func(o *object) bool { return o.update == nil })
	if len(updated) == 0 {
		return skipError("no object has tags or the annotation " + managed.LifecycleUpdate)
	}
	if err := failed(findIn(updated, func(o *object) string {
		if values.Format(o.asUpdated().Object) == values.Format(o.want.Object) {
			return "its update changes nothing"
		}
		return ""
	})); err != nil {
		return err
	}
	if err := applyEach(ctx, r.Kube, updated, (*object).asUpdated); err != nil {
		return err
	}
	for _, o := range updated {
		o.want = o.asUpdated()
	}
	if err := r.await(ctx, updated, converged); err != nil {
		return err
	}
	return r.withoutWrites(ctx, func() error {
		if err := r.settle(ctx); err != nil {
			return err
		}
		return failed(findIn(r.resources, func(o *object) string {
			return cmp.Or(sameResource(o), strings.Join(unmet("spec.forProvider", o.update, o.live.AtProvider()), "; "))
		}))
	})
}

// chooseTags makes a new tag the update of each object that may have one.
func (r *run) chooseTags(ctx context.Context) {
	for _, o := range r.resources {
		if !o.want.Policy(true).ShouldUpdate() {
			continue
		}
		o.update = values.Block{conventions.Tags: values.Block{"lifecycle": "updated"}}
		if sandbox.Apply(ctx, client.NewDryRunClient(r.Kube), o.asUpdated().Unstructured) != nil {
			o.update = nil
		}
	}
}

// sameResource is the goal that an object shows the resource that the run created.
func sameResource(o *object) string {
	if id := values.String(o.live.AtProvider(), "id"); !strings.EqualFold(id, o.id) {
		return fmt.Sprintf("status.atProvider.id is %q, but was %q", id, o.id)
	}
	return ""
}
