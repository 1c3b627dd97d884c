package packages_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/packages"
)

var (
	root    = packages.Package{Name: "provider-family-azure", Kinds: []string{"resourcegroups.azure.upbound.io"}}
	storage = packages.Package{Name: "provider-azure-storage", Kinds: []string{"*.storage.azure.m.upbound.io", "accounts.storage.azure.upbound.io"}}
	both    = packages.Needs{Packages: []packages.Package{root, storage}, Outside: []string{"Server.sql.azure.upbound.io"}}
)

func TestTextIsOnlyTheNames(t *testing.T) {
	var out strings.Builder
	both.Print(console.NewPrinter(&out))
	if diff := cmp.Diff("provider-family-azure\nprovider-azure-storage\n", out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestJSON(t *testing.T) {
	const want = `{"packages":[{"name":"provider-family-azure","kinds":["resourcegroups.azure.upbound.io"]},` +
		`{"name":"provider-azure-storage","kinds":["*.storage.azure.m.upbound.io","accounts.storage.azure.upbound.io"]}],` +
		`"outside":["Server.sql.azure.upbound.io"]}`
	var out strings.Builder
	if err := console.JSON(&out, both); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(strings.Fields(out.String()), ""); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestInstall(t *testing.T) {
	const want = `---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: team-provider-family-azure
spec:
  package: registry.example:5000/team/provider-family-azure:v1.2.3-rc.1
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-azure-storage
spec:
  package: registry.example:5000/team/provider-azure-storage:v1.2.3-rc.1
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: azure
spec:
  activate:
  - '*.storage.azure.m.upbound.io'
  - accounts.storage.azure.upbound.io
`
	objects, err := both.Install("registry.example:5000/team/", "v1.2.3-rc.1")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := console.YAML(&out, objects); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestTheFamilyAloneIsOneProviderUnderCrossplanesName(t *testing.T) {
	for organisation, want := range map[string]string{
		"a.b/c_d":               "a-b-cd-provider-family-azure",
		strings.Repeat("x", 53): strings.Repeat("x", 53) + "-provider",
	} {
		objects, err := packages.Needs{Packages: []packages.Package{root}}.Install("registry.example/"+organisation, "v1.2.3")
		if err != nil || len(objects) != 1 || objects[0].GetName() != want {
			t.Errorf("%s: got %v, %v; want only %s", organisation, objects, err, want)
		}
	}
}

func TestInstallNamesABadSource(t *testing.T) {
	for _, tc := range []struct{ registry, version, want string }{
		{"registry.example", "v1.2.3", `the registry "registry.example"`},
		{"registry.example/Team", "v1.2.3", `the registry "registry.example/Team"`},
		{"https://registry.example/team", "v1.2.3", `the registry "https://registry.example/team"`},
		{"registry.example/team", "1.2.3", `the version "1.2.3"`},
	} {
		if _, err := both.Install(tc.registry, tc.version); err == nil || !strings.HasPrefix(err.Error(), tc.want) {
			t.Errorf("got the error %v, want %s", err, tc.want)
		}
	}
}
