package xpazure

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

const composition = `
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: platform}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Platform}
  pipeline:
    - step: patch
      input:
        resources:
          - base: {apiVersion: authorization.azure.upbound.io/v1beta1, kind: RoleAssignment}
    - step: template
      input:
        inline:
          template: |
            # apiVersion: storage.azure.upbound.io/v1beta1
            apiVersion: containerservice.azure.m.upbound.io/v1beta1
            kind: KubernetesCluster
            metadata:
              name: {{ .observed.composite.resource.metadata.name }}
`

func TestPackages(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	logs := sh.write("logs.yaml", object("storage", "Container", "logs", "{forProvider: {storageAccountIdRef: {name: a}}}"))
	equal(t, "the packages", sh.run(0, "packages", "-f", logs).stdout, "provider-family-azure\nprovider-azure-storage\n")
	for _, nothing := range []string{"", "{apiVersion: v1, kind: Secret}"} {
		equal(t, "the packages of nothing", sh.piping(nothing).run(1, "packages", "-f", "-", "-o", "yaml").has("nothing of this family was found").stdout, "")
	}

	type needs struct {
		Packages []struct {
			Name  string
			Kinds []string
		}
	}
	got := map[string][]string{}
	for _, p := range decode[needs](sh.piping(composition).run(0, "packages", "-f", "-", "-o", "json")).Packages {
		got[p.Name] = p.Kinds
	}
	equal(t, "the Composition's packages", got, map[string][]string{
		"provider-family-azure":           {},
		"provider-azure-authorization":    {"roleassignments.authorization.azure.upbound.io"},
		"provider-azure-containerservice": {"kubernetesclusters.containerservice.azure.m.upbound.io"},
	})

	install := sh.run(0, "packages", "-f", logs, "-o", "yaml", "--registry", "registry.example.com/acme", "--version", "v1.2.3")
	objects, err := manifest.Parse("install", strings.NewReader(install.stdout))
	must(t, err)
	var specs []string
	for _, o := range objects {
		specs = append(specs, o.GetKind()+" "+o.GetName()+" "+values.Format(o.Object["spec"]))
	}
	equal(t, "the objects to install", specs, []string{
		`Provider acme-provider-family-azure {"package":"registry.example.com/acme/provider-family-azure:v1.2.3"}`,
		`Provider provider-azure-storage {"package":"registry.example.com/acme/provider-azure-storage:v1.2.3"}`,
		`ManagedResourceActivationPolicy azure {"activate":["accounts.storage.azure.m.upbound.io","containers.storage.azure.m.upbound.io"]}`,
	})

	sh.piping(object("storagecache", "HPCCache", "c", "{}")).run(1, "packages", "-f", "-").has("Azure has retired HPC Cache")
	sh.piping(object("quantum", "Computer", "q", "{}")).run(1, "packages", "-f", "-").has("<stdin>:1: this family has no kind Computer")
}

func TestPackagesOfAProject(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.write("upbound.yaml", `{apiVersion: meta.dev.upbound.io/v1alpha1, kind: Project, spec: {dependsOn: [{provider: xpkg.upbound.io/upbound/provider-azure-storage}]}}`)
	sh.write("apis/composition.yaml", `{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, spec: {pipeline: [{functionRef: {name: acme-shopbucket}}]}}`)
	sh.write("functions/bucket/main.k", "\uFEFFimport models.io.upbound.azurem.storage.v1beta1 as st\r\nitems = [st.Account {}]\r\n")
	sh.write("functions/vault/main.py", "from .model.io.upbound.m.azure.keyvault.vault import v1beta1\n")
	sh.write("functions/vault/model/io/upbound/m/azure/cache/rediscache/v1beta1.py", "apiVersion = 'cache.azure.m.upbound.io/v1beta1'\n")
	sh.write("functions/net/subnet.yaml", "{{ range .subnets }}\n---\napiVersion: network.azure.m.upbound.io/v1beta1\nkind: Subnet\n{{ end }}\n")
	const all = "provider-family-azure\nprovider-azure-keyvault\nprovider-azure-network\nprovider-azure-storage\n"
	whole := sh.run(0, "packages", "--strict", "-f", ".")
	equal(t, "the output", whole.stdout+whole.stderr, all)

	sh.run(1, "packages", "-f", "apis").has("apis/composition.yaml:1: note: the function acme-shopbucket", "nothing of this family was found in 1 object and 0 source files")
	sh.run(0, "packages", "-f", "upbound.yaml", "-o", "json").has("*.storage.azure.m.upbound.io", `"unresolved"`)
	equal(t, "the output under --strict", sh.run(1, "packages", "--strict", "-f", "upbound.yaml").has("may be incomplete").stdout, "")
	sh.run(1, "packages", "-f", sh.write("typo.k", "\n{apiVersion = 'storage.azure.upbound.io/v1beta1', kind = 'Acount'}")).has("typo.k:2: this family has no kind Acount")
}
