package xpazure

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/kustomize"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// withComponents returns a shell whose folder has a copy of the Components, in azure/.
func withComponents(t *testing.T) shell {
	t.Helper()
	sh := newShell(t)
	must(t, os.CopyFS(filepath.Join(sh.dir, "azure"), os.DirFS(filepath.Join(repository, family.KustomizeDir))))
	return sh
}

func TestAKustomizeFolderIsBuilt(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.write("base/kustomization.yaml", "resources: [groups.yaml]")
	sh.write("base/groups.yaml", documents(
		object("", "ResourceGroup", "a", "{forProvider: {location: westeurope}}"),
		object("", "ResourceGroup", "b", "{forProvider: {location: westeurope, tag: {}}}")))
	sh.write("prod/kustomization.yaml", "{namePrefix: prod-, namespace: shop, resources: [../base], patches: [{path: patch.yaml}]}")
	sh.write("prod/patch.yaml", object("", "ResourceGroup", "a", "{forProvider: {managedbyy: x}}"))

	sh.run(1, "check", "-k", "prod").has("base/groups.yaml:1: error: ResourceGroup shop/prod-a: spec.forProvider.managedbyy", "base/groups.yaml:9: error: ResourceGroup shop/prod-b")
	equal(t, "the packages", sh.run(0, "packages", "--kustomize", "prod", "-k", "base").stdout, "provider-family-azure\n")
	sh.run(1, "check", "-f", "prod").has("with -k prod").lacks("managedbyy")
	sh.run(1, "plan", "-k", "absent").has("cannot build absent")
}

const renamed = `
{apiVersion: azure.m.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: team}, spec: {credentials: {source: Secret, secretRef: {name: shop, namespace: shop, key: password}}}}
---
{apiVersion: azure.m.upbound.io/v1beta1, kind: ResourceGroup, metadata: {name: shop}, spec: {providerConfigRef: {kind: ProviderConfig, name: team}, forProvider: {location: westeurope}}}
---
apiVersion: sql.azure.m.upbound.io/v1beta1
kind: MSSQLServer
metadata: {name: shop}
spec:
  forProvider:
    {location: westeurope, version: "12.0", resourceGroupNameRef: {name: shop}, administratorLogin: boss, administratorLoginPasswordSecretRef: {name: shop, key: password}}
  writeConnectionSecretToRef: {name: connection}
---
apiVersion: groups.azuread.m.upbound.io/v1beta1
kind: Group
metadata: {name: admins}
spec: {providerConfigRef: {kind: ProviderConfig, name: team}, forProvider: {displayName: Admins, securityEnabled: true}}
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleAssignment
metadata: {name: admins}
spec:
  forProvider: {roleDefinitionName: Reader, scopeRef: {kind: MSSQLServer, name: shop}, principalIdRef: {kind: Group, name: admins}}
---
{apiVersion: managedidentity.azure.upbound.io/v1beta1, kind: UserAssignedIdentity, metadata: {name: app}, spec: {forProvider: {name: app, location: westeurope, resourceGroupNameRef: {name: elsewhere}}}}
---
apiVersion: sql.azure.upbound.io/v1beta1
kind: MSSQLServer
metadata: {name: old}
spec:
  forProvider:
    {location: westeurope, version: "12.0", resourceGroupName: g, administratorLogin: boss, administratorLoginPasswordSecretRef: {name: shop, namespace: shop, key: password}}
  initProvider:
    identity: [{type: UserAssigned, identityIdsRefs: [{name: app}]}]
    primaryUserAssignedIdentityIdRef: {name: app}
`

func TestReferencesFollowARename(t *testing.T) {
	t.Parallel()
	sh := withComponents(t)
	sh.write("base/kustomization.yaml", "{resources: [all.yaml], secretGenerator: [{name: shop, literals: [password=x]}]}")
	sh.write("base/all.yaml", renamed)
	sh.write("prod/kustomization.yaml", "{namePrefix: prod-, nameSuffix: -eu, namespace: shop, resources: [../base], components: [../azure]}")
	sh.run(0, "check", "-k", "prod").has("Checked 7 objects").lacks("renamed")

	objects, err := kustomize.Build(new(manifest.Reader), filepath.Join(sh.dir, "prod"))
	must(t, err)
	hashed := objects[len(objects)-1].GetName()
	got := sets.New[string]()
	for _, o := range objects {
		eachReference(o.Object["spec"], "", func(field string, ref values.Block) {
			got.Insert(field + " " + strings.Replace(values.String(ref, "name"), hashed, "HASHED", 1))
		})
	}
	equal(t, "the references", sets.List(got), []string{
		"administratorLoginPasswordSecretRef HASHED", "identityIdsRefs prod-app-eu", "primaryUserAssignedIdentityIdRef prod-app-eu", "principalIdRef prod-admins-eu",
		"providerConfigRef prod-team-eu", "resourceGroupNameRef elsewhere", "resourceGroupNameRef prod-shop-eu", "scopeRef prod-shop-eu", "secretRef HASHED",
		"writeConnectionSecretToRef connection",
	})
}

func TestTheDemoNeedsTheComponentsUnderAPrefix(t *testing.T) {
	t.Parallel()
	sh := withComponents(t)
	demo, err := os.ReadFile(filepath.Join(repository, "examples", "demo.yaml"))
	must(t, err)
	sh.write("app/demo.yaml", string(demo))
	sh.write("app/kustomization.yaml", "{namePrefix: prod, resources: [demo.yaml]}")
	sh.run(1, "check", "--strict", "-k", "app").has("docs/kustomize.md")

	var components []string
	for name := range strings.FieldsSeq(sh.run(0, "packages", "-k", "app").stdout) {
		components = append(components, "../azure/"+name)
	}
	sh.write("app/kustomization.yaml", "{namePrefix: prod, resources: [demo.yaml], components: ["+strings.Join(components, ", ")+"]}")
	sh.run(0, "check", "--strict", "-k", "app")
}

func TestTheExamplesReferencesFollowAPrefix(t *testing.T) {
	t.Parallel()
	sh := withComponents(t)
	examples, err := filepath.Glob(filepath.Join(repository, "examples/generated/*/*.yaml"))
	must(t, err)
	followed := 0
	for i := 0; i < len(examples); i += 23 {
		text, err := os.ReadFile(examples[i])
		must(t, err)
		written, err := manifest.Read(nil, filepath.Join(sh.dir, sh.write("app/all.yaml", string(text))))
		must(t, err)
		components, names := sets.New[string](), sets.New[string]()
		for _, o := range written {
			if member, _, ok := family.ParseGroup(o.GroupVersionKind().Group); ok {
				components.Insert("../azure/" + family.Package(member))
			}
			names.Insert(o.GetName())
		}
		sh.write("app/kustomization.yaml", fmt.Sprintf("{namePrefix: p-, resources: [all.yaml], components: [%s]}", strings.Join(sets.List(components), ", ")))
		built, err := kustomize.Build(new(manifest.Reader), filepath.Join(sh.dir, "app"))
		must(t, err)
		for _, o := range built {
			eachReference(values.Get(o.Object, "spec.forProvider"), "", func(field string, ref values.Block) {
				if ref["kind"] != nil {
					return // Kustomize cannot read it, and it may not be the usual one.
				}
				followed++
				if name := values.String(ref, "name"); names.Has(name) {
					t.Errorf("%s: %s of %s still names %s", examples[i], field, o.GetName(), name)
				}
			})
		}
	}
	if followed < 100 {
		t.Errorf("the examples have only %d references", followed)
	}
}

// eachReference knows a reference by the end of its field's name.
func eachReference(v any, field string, visit func(field string, ref values.Block)) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			eachReference(item, field, visit)
		}
	case map[string]any:
		if v["name"] != nil && strings.HasSuffix(strings.TrimSuffix(field, "s"), "Ref") {
			visit(field, v)
		}
		for key, member := range v {
			eachReference(member, key, visit)
		}
	}
}
