package takeover

import (
	"context"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

var index = regexp.MustCompile(`\[\d+\]`)

// fields finds what objects set to no effect: former fields, and fields that our CRDs lack.
func (f findings) fields(ctx context.Context, set kinds.Set, objects []*unstructured.Unstructured) {
	server := admission.New(set)
	for _, o := range objects {
		key := kinds.KeyOf(o)
		admitted := server.Admit(ctx, o)
		for _, fault := range admitted.Faults {
			if strings.HasPrefix(fault.Path, "spec.") && strings.HasPrefix(fault.Message, "unknown field") {
				f.add(Changes, Fields, titled(key, index.ReplaceAllString(fault.Path, "[]")+
					" is not in our CRD: stored objects lose it, and a manifest that sets it is refused"), key)
			}
		}
		if admitted.Kind != nil {
			for _, note := range decode(admitted.Kind, o).Ignored {
				f.add(Changes, Fields, titled(key, note), key)
			}
		}
	}
}

// decode reads a spec, in the stored version, with neither its Secrets nor Azure.
func decode(k *kind.Kind, o *unstructured.Unstructured) spec.Spec {
	return spec.Decode(k, managed.Object{Unstructured: o}, spec.Sources{Secrets: unknown.Secret, InitSecrets: unknown.Secret, Cloud: declare.Offline()})
}

// titled starts a text about a field with the object's kind.
func titled(o kinds.Key, text string) string { return o.Kind + ": " + text }
