package packages_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/internal/testkit/entrakinds"
	"github.com/providerazure/provider-azure/internal/xpazure/packages"
)

func template(group string) string {
	return `{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, spec: {template: "apiVersion: ` + group + `/v1beta1\nkind: {{ .kind }}"}}`
}

func TestWhatEntrasKindsNeed(t *testing.T) {
	set := entrakinds.WithoutPlugin(t)
	for reason, tc := range map[string]struct {
		manifest string
		want     []string
	}{
		"a kind is its group's, and so is its reference's": {
			entrakinds.Object("serviceprincipals", "Password", "p", "{forProvider: {servicePrincipalIdRef: {name: p}}}"),
			[]string{"passwords.serviceprincipals.azuread.m.upbound.io", "principals.serviceprincipals.azuread.m.upbound.io"},
		},
		"a target has its object's scope": {
			"{apiVersion: applications.azuread.upbound.io/v1beta1, kind: Password, spec: {forProvider: {applicationIdSelector: {}}}}",
			[]string{"applications.applications.azuread.upbound.io", "passwords.applications.azuread.upbound.io"},
		},
		"a configuration needs no activation": {entrakinds.Object("", "ClusterProviderConfig", "p", "{}"), []string{}},
		"nor does a computed one":             {template("azuread.m.upbound.io"), []string{}},
		"a computed kind takes its group":     {template("groups.azuread.m.upbound.io"), []string{"*.groups.azuread.m.upbound.io"}},
	} {
		needs, err := packages.Of(set, entrakinds.Parse(t, tc.manifest))
		want := []packages.Package{{Name: "provider-family-azure", Kinds: []string{}}, {Name: "provider-azuread", Kinds: tc.want}}
		if diff := cmp.Diff(want, needs.Packages); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", reason, err, diff)
		}
	}
	if _, err := packages.Of(set, entrakinds.Parse(t, template("teams.azuread.upbound.io"))); err == nil || !strings.Contains(err.Error(), "no package for teams") {
		t.Errorf("got the error %v for a group that does not exist", err)
	}
}
