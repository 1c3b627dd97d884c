package providerconfig

import (
	"context"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

func TestANewObjectsUseIsRecordedWithoutALook(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := configuration.AddToScheme(scheme, family.Domain); err != nil {
		t.Fatal(err)
	}
	var looks int
	kube := fake.NewClientBuilder().WithScheme(scheme).WithInterceptorFuncs(interceptor.Funcs{
		Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, o client.Object, _ ...client.GetOption) error {
			looks++
			return c.Get(ctx, key, o)
		},
	}).Build()
	o := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": family.Group("storage", true) + "/v1beta1", "kind": "Account",
		"metadata": map[string]any{"namespace": "team", "name": "a", "uid": "uid"}, "status": map[string]any{"observedGeneration": int64(-1)},
	}}
	ref := managed.Object{Unstructured: o}.Config()
	if err := NewTracker(kube).Track(t.Context(), o, ref); err != nil || looks != 0 {
		t.Fatalf("the first record took %d looks, and ended with %v", looks, err)
	}

	waited := managed.Object{Unstructured: o.DeepCopy()}
	waited.SetUID("waited")
	waited.SetConditions(xpv2.Condition{Type: xpv2.TypeSynced, Status: corev1.ConditionUnknown, Reason: "InProgress"})
	if err := NewTracker(kube).Track(t.Context(), waited.Unstructured, ref); err != nil || looks != 0 {
		t.Fatalf("that of an object that has waited in line took %d looks, and ended with %v", looks, err)
	}

	// Another process finds that record, for a configuration that the object has left.
	ref.Name = "other"
	usage := usageOf(o, ref)
	if err := NewTracker(kube).Track(t.Context(), o, ref); err != nil {
		t.Fatal(err)
	}
	if err := kube.Get(t.Context(), client.ObjectKeyFromObject(usage), usage); err != nil || configOf(usage, ref.Domain) != ref {
		t.Errorf("the record names %v, and the error is %v", configOf(usage, ref.Domain), err)
	}
}
