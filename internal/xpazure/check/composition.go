package check

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/composition"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

func resultOfComposition(ctx context.Context, server *admission.Server, o manifest.Object) (r result, _ error) {
	outcome, err := composition.Check(o, composition.Rules{
		Path: server.PathFault,
		Object: func(sketch *unstructured.Unstructured) ([]admission.Fault, error) {
			v, err := judgeSketch(ctx, server, sketch, true)
			if v.unavailable != nil {
				r.unavailable = v.unavailable
			}
			return foremost(sketch, v.faults), err
		},
	})
	r.checked = outcome.Checked
	key := kinds.KeyOf(o.Unstructured)
	for _, f := range outcome.Findings {
		r.composed = append(r.composed, Finding{File: o.File, Object: key, Resource: f.Resource, ResourceKind: f.Kind}.of(f.Fault, f.Line))
	}
	for _, note := range outcome.Notes {
		r.notes = append(r.notes, fmt.Sprintf("%s: %s: %s", manifest.Place(o.File, note.Line), key, note.Text))
	}
	return r, err
}
