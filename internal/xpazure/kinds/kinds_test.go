package kinds_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/entrakinds"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

func TestFindTellsNamesakesApartByTheirGroup(t *testing.T) {
	set := entrakinds.WithoutPlugin(t)
	for name, want := range map[string]string{
		"Password.applications.azuread.upbound.io":        "azuread_application_password",
		"Password.serviceprincipals.azuread.m.upbound.io": "azuread_service_principal_password",
		"Member.groups.azuread.m.upbound.io":              "azuread_group_member",
	} {
		if k, err := set.Find(schema.ParseGroupKind(name)); err != nil || k.Resource != want {
			t.Errorf("%s is not %s: %v", name, want, err)
		}
	}
	if _, err := set.Find(schema.ParseGroupKind("Password.groups.azuread.upbound.io")); err == nil {
		t.Error("a kind was found in a group that lacks it")
	}
}

func TestUnknownSuggestsWhatWasMeant(t *testing.T) {
	for name, want := range map[string]string{
		"Pasword.applications.azuread.upbound.io":        "Password",
		"Password.serviceprincipal.azuread.m.upbound.io": "apiVersion serviceprincipals.azuread.m.upbound.io/v1beta1",
		"Group.azuread.m.upbound.io":                     "apiVersion groups.azuread.m.upbound.io/v1beta1",
		"Principal.authorization.azure.m.upbound.io":     "apiVersion serviceprincipals.azuread.m.upbound.io/v1beta1",
		"ProviderConfig.groups.azuread.upbound.io":       "apiVersion azuread.upbound.io/v1beta1",
		"ProviderConfig.storage.azure.m.upbound.io":      "apiVersion azure.m.upbound.io/v1beta1",
		"ClusterProviderConfig.azuread.upbound.io":       "apiVersion azuread.m.upbound.io/v1beta1",
	} {
		if err := kinds.Unknown(schema.ParseGroupKind(name)); !strings.HasSuffix(err.Error(), "did you mean "+want+"?") {
			t.Errorf("%v; want %s", err, want)
		}
	}
}

func TestEachConfigurationHasItsOwnKey(t *testing.T) {
	for _, domain := range []string{family.Domain, family.EntraDomain} {
		for _, ref := range configuration.Kinds(domain) {
			ref.Namespace, ref.Name = "team", "default"
			key := kinds.KeyOfConfig(ref)
			if key.Group != family.InScope(domain, ref.Namespaced) || !kinds.IsConfig(key.GroupKind()) || (key.Namespace != "") != ref.IsTenant() {
				t.Errorf("%s has the key %+v", ref, key)
			}
		}
	}
}
