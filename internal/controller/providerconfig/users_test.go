package providerconfig

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

func TestAnObjectThatWasNeverAllowedIsNoUser(t *testing.T) {
	for reason, tc := range map[string]struct {
		synced     failure.Reason
		finalizers []string
		want       bool
	}{
		"it was never allowed":       {failure.NotAllowed, nil, false},
		"it has lost its access":     {failure.NotAllowed, []string{managed.Finalizer}, true},
		"it only waits to be let in": {failure.CredentialsUnavailable, nil, true},
	} {
		o := &unstructured.Unstructured{Object: map[string]any{"status": map[string]any{"conditions": []any{
			map[string]any{"type": string(xpv2.TypeSynced), "status": "False", "reason": string(tc.synced)},
		}}}}
		o.SetAPIVersion("azure.m.upbound.io/v1beta1")
		o.SetKind("ResourceGroup")
		o.SetNamespace("team")
		o.SetFinalizers(tc.finalizers)
		if got := (&userSearch{}).matches(t.Context(), query{config: configuration.Default(true)}, o); got != tc.want {
			t.Errorf("%s: it is a user: %t", reason, got)
		}
	}
}
