package packages_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/testkit/entrakinds"
	"github.com/providerazure/provider-azure/internal/xpazure/packages"
)

// An expectation has the CRDs without ".upbound.io", and parts of the only note and of the error.
type expectation struct{ in, crds, note, fault string }

func crdsOf(needs packages.Needs) string {
	var crds []string
	for _, p := range needs.Packages {
		crds = append(crds, p.Kinds...)
	}
	return strings.ReplaceAll(strings.Join(crds, " "), ".upbound.io", "")
}

func (e expectation) verify(t *testing.T, needs packages.Needs, err error) {
	t.Helper()
	if got := crdsOf(needs); got != e.crds {
		t.Errorf("got the kinds %q, want %q", got, e.crds)
	}
	if got := fmt.Sprint(needs.Unresolved); len(needs.Unresolved) != min(len(e.note), 1) || !strings.Contains(got, e.note) {
		t.Errorf("got the notes %s, want %q", got, e.note)
	}
	if (err != nil) != (e.fault != "") || !strings.Contains(fmt.Sprint(err), e.fault) {
		t.Errorf("got the error %v, want %q", err, e.fault)
	}
}

func TestKindsInSources(t *testing.T) {
	set := entrakinds.WithoutPlugin(t)
	const (
		storage = `"storage.azure.upbound.io/v1beta1"`
		account = "accounts.storage.azure"
		anyKind = "*.storage.azure"
		unknown = "a kind of storage.azure.upbound.io is computed"
		noGroup = "the API group of an object is computed"
	)
	for reason, tc := range map[string]expectation{
		"KCL":                           {in: "a = {\n apiVersion = " + storage + "\n kind = \"Account\"\n}", crds: account},
		"a Python dict, kind first":     {in: `{"kind": "Account", "apiVersion": ` + storage + `}`, crds: account},
		"Python's assignments":          {in: `r["apiVersion"] = ` + storage + "\n" + `r["kind"] = "Account"`, crds: account},
		"Go's setters":                  {in: "u.SetAPIVersion(" + storage + ")\nu.SetKind(\"Account\")", crds: account},
		"a call's arguments":            {in: "make(" + storage + ", 'Account')", crds: account},
		"both branches of a template":   {in: "apiVersion: " + storage + "\n{{ if .a }}\nkind: Account\n{{ else }}\nkind: Blob\n{{ end }}", crds: account + " blobs.storage.azure"},
		"neighbours keep their kinds":   {in: "[{apiVersion: v1, kind: Secret}, {apiVersion: " + storage + ", kind: Blob}, {apiVersion: v1, kind: Secret}]", crds: "blobs.storage.azure"},
		"comments don't count":          {in: "# apiVersion: " + storage + "\n{{/*\napiVersion: " + storage + "\n*/}}"},
		"an annotation is no version":   {in: `{"azure.upbound.io/deletion-protection": "true"}`},
		"a choice of kinds":             {in: "\n{apiVersion = " + storage + `, kind = "Account" if a else "Blob"}`, crds: anyKind, note: "f:2: note: " + unknown},
		"a kind with a computed end":    {in: "apiVersion: " + storage + "\nkind: Share{{ .a }}", crds: anyKind, note: unknown},
		"a kind in a variable":          {in: "dict(apiVersion=" + storage + ", kind=Wanted)", crds: anyKind, note: unknown},
		"a version in a variable":       {in: "API = " + storage + "\nkind = 'Account'", crds: anyKind, note: unknown},
		"a computed version":            {in: "apiVersion: storage.azure.upbound.io/{{ .v }}\nkind: Account", crds: account},
		"a computed service":            {in: "apiVersion: {{ .s }}.azure.upbound.io/v1beta1\nkind: Account", note: noGroup},
		"a computed apiVersion":         {in: "apiVersion: {{ $r.api }}\nkind: Account", note: noGroup},
		"the composite needs nothing":   {in: "apiVersion: {{ .observed.composite.resource.apiVersion }}\n---\napiVersion: v1\n---\napiVersion = oxr.apiVersion\n"},
		"a misspelt kind":               {in: "\n\napiVersion: " + storage + "\nkind: Acount", fault: "f:3: this family has no kind Acount"},
		"a selector's target":           {in: "apiVersion: serviceprincipals.azuread.upbound.io/v1beta1\nkind: Password\nservicePrincipalIdSelector: {}", crds: "passwords.serviceprincipals.azuread principals.serviceprincipals.azuread"},
		"KCL's models":                  {in: "import models.io.upbound.azure.storage.v1beta1 as st\nst.Account{spec = st.StorageAzureUpboundIoV1beta1AccountSpec{}}", crds: account},
		"namespaced, with no alias":     {in: "import models.io.upbound.azurem.v1beta1\nv1beta1.ResourceGroup {}", crds: "resourcegroups.azure.m"},
		"Entra's":                       {in: "import models.io.upbound.azureadm.groups.v1beta1 as g\ng.Member{}", crds: "members.groups.azuread.m"},
		"an unused import":              {in: "import models.io.upbound.azure.dbformariadb.v1beta1 as m\nimport models.io.upbound.platform.azure.v1alpha1 as p\np.XNetwork{}"},
		"a model that the family lacks": {in: "import models.io.upbound.azure.storagecache.v1beta1 as c\nc.HPCCache{}", fault: "f:2: this family has no kind HPCCache"},
		"a file of a KCL module":        {in: "import crossplane_provider_upjet_azure.v1beta1.storage_azure_upbound_io_v1beta1_share_directory as d", crds: "sharedirectories.storage.azure"},
		"a whole KCL module":            {in: "import crossplane_provider_upjet_azure.v1beta1 as az", note: noGroup},
		"Python's models": {
			in:   "from .model.io.upbound.m.azure.storage.account import v1beta1 as a\nfrom models.io.upbound.azure.resourcegroup.v1beta1 import ResourceGroup, Spec",
			crds: "resourcegroups.azure " + account + ".m",
		},
		"several in one import": {in: "from model.io.upbound.azure.storage import (\n  account,  # the main one\n  blob as b,\n)", crds: account + " blobs.storage.azure"},
		"a group's modules":     {in: "from model.io.upbound.azure import storage\nstorage.account.v1beta1.Account()", crds: account},
		"all of a group":        {in: "from model.io.upbound.azure.storage import *", crds: anyKind, note: unknown},
		"Go's models":           {in: "import (\n\tst \"dev.upbound.io/models/io/upbound/m/azure/storage/v1beta1\"\n)\nvar a = &st.Account{Spec: &st.AccountSpec{}}", crds: account + ".m"},
		"a provider's Go types": {in: "import \"github.com/upbound/provider-azure/v2/apis/cluster/azure/v1beta1\"\nvar g v1beta1.ResourceGroup", crds: "resourcegroups.azure"},
	} {
		t.Run(reason, func(t *testing.T) {
			needs, err := packages.Of(set, nil, packages.Source{File: "f", Text: tc.in})
			tc.verify(t, needs, err)
		})
	}
}

func TestEveryKindIsFoundInEveryLanguage(t *testing.T) {
	set := entrakinds.WithoutPlugin(t)
	for _, entry := range catalog.Entries() {
		gvk := entry.GVK(true)
		service := strings.TrimSuffix(strings.TrimSuffix(gvk.Group, "azure.m.upbound.io"), "azuread.m.upbound.io")
		provider := strings.TrimSuffix(strings.TrimPrefix(gvk.Group, service), ".m.upbound.io")
		for _, text := range []string{
			fmt.Sprintf("apiVersion: %s\nkind: %s\n", gvk.GroupVersion(), gvk.Kind),
			fmt.Sprintf("import models.io.upbound.%sm.%sv1beta1 as m\nm.%s {}", provider, service, gvk.Kind),
			fmt.Sprintf("from .model.io.upbound.m.%s.%s%s import v1beta1", provider, service, strings.ToLower(gvk.Kind)),
		} {
			needs, err := packages.Of(set, nil, packages.Source{Text: text})
			if want := entry.Plural + "." + strings.TrimSuffix(gvk.Group, ".upbound.io"); err != nil || crdsOf(needs) != want {
				t.Errorf("got %q and the error %v for\n%s", crdsOf(needs), err, text)
			}
		}
	}
}

func TestNoKindIsLostAmongOthers(t *testing.T) {
	set := entrakinds.WithoutPlugin(t)
	forms := []string{
		"apiVersion: %[1]s\nkind: %[2]s\nmetadata: {name: a}\n---\n",
		"kind: %[2]s\napiVersion: %[1]s\nspec: {}\n---\n",
		"a = {\n  apiVersion = %[1]q\n  kind = %[2]q\n  spec.config.kind = \"Other\"\n}\n",
		"b = {'kind': '%[2]s', 'apiVersion': '%[1]s', 'metadata': {}}\n",
	}
	rapid.Check(t, func(t *rapid.T) {
		var text string
		entries := rapid.SliceOfN(rapid.SampledFrom(catalog.Entries()), 1, 6).Draw(t, "kinds")
		for _, entry := range entries {
			text += fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), entry.GVK(false).GroupVersion().String(), entry.Name)
		}
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		var got []string
		needs, err := packages.Of(set, nil, packages.Source{Text: text})
		for _, p := range needs.Packages {
			got = append(got, p.Kinds...)
		}
		for _, entry := range entries {
			if err != nil || !slices.Contains(got, entry.Plural+"."+entry.GVK(false).Group) {
				t.Fatalf("got %q and the error %v for\n%s", got, err, text)
			}
		}
	})
}

func TestFunctionsAndDependencies(t *testing.T) {
	set := entrakinds.WithoutPlugin(t)
	step := func(function, input string) string {
		return "{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, spec: {pipeline: [\n{functionRef: {name: " + function + "}, input: " + input + "}]}}\n---\n"
	}
	kcl := func(spec string) string { return step("kcl", "{apiVersion: krm.kcl.dev/v1alpha1, spec: "+spec+"}") }
	depends := func(on string) string {
		return "{apiVersion: meta.pkg.crossplane.io/v1, kind: Configuration, metadata: {name: mine}, spec: {dependsOn: [" + on + "]}}\n---\n"
	}
	const (
		all       = "*.cache.azure.m *.cache.azure"
		noKind    = "no kind of the dependency provider-azure-cache"
		cache     = "xpkg.upbound.io/upbound/provider-azure-cache"
		installed = "{apiVersion: pkg.crossplane.io/v1, kind: Configuration, spec: {package: 'r.example:5000/acme/shop:v1@sha256:00'}}\n---\n"
	)
	for reason, tc := range map[string]expectation{
		"inline KCL":             {in: kcl(`{source: "a = {apiVersion = 'cache.azure.upbound.io/v1beta1', kind = 'RedisCache'}"}`), crds: "rediscaches.cache.azure"},
		"KCL in a registry":      {in: kcl(`{source: "oci://me:token@r.example/acme/db?tag=1"}`), note: ":2: note: the KCL source oci://r.example/acme/db is not inline"},
		"KCL in Git":             {in: kcl(`{source: github.com/acme/db}`), note: "github.com/acme/db is not inline"},
		"KCL whose folder came":  {in: kcl(`{source: "oci://r.example/acme/given:v1"}`)},
		"a KCL module":           {in: kcl(`{source: "import lib", dependencies: "k8s = '1.31'\nlib = '1'"}`), note: "the KCL module lib"},
		"templates in an image":  {in: step("t", "{apiVersion: gotemplating.fn.crossplane.io/v1beta1, source: FileSystem, fileSystem: {dirPath: /templates}}"), note: "are not inline"},
		"a function of your own": {in: step("acme-db", "null"), note: "the function acme-db may compose"},
		"whose folder came":      {in: step("acme-shopgiven", "null")},
		"one that adds nothing":  {in: step("function-auto-ready", "null")},
		"a patch of the kind":    {in: step("p", "{apiVersion: pt.fn.crossplane.io/v1beta1, resources: [{patches: [{toFieldPath: kind}]}]}"), note: "a patch sets kind"},

		"provider":               {in: depends("{provider: " + cache + "}"), crds: all, note: noKind},
		"package":                {in: depends("{kind: Provider, package: " + cache + "}"), crds: all, note: noKind},
		"a project of Upbound's": {in: "{apiVersion: meta.dev.upbound.io/v2alpha1, kind: Project, spec: {dependsOn: [{package: " + cache + "}]}}", crds: all, note: noKind},
		"one of Crossplane's":    {in: "{apiVersion: dev.crossplane.io/v1alpha1, kind: Project, spec: {dependencies: [{type: xpkg, xpkg: {package: " + cache + "}}]}}", crds: all, note: noKind},
		"known kinds suffice": {
			in: depends("{provider: "+cache+"}") + step("p", "{script: 'apiVersion: cache.azure.upbound.io/v1beta1, kind: RedisCache'}"), crds: "rediscaches.cache.azure",
		},
		"other packages":          {in: depends("{provider: a/provider-helm}, {function: a/function-azure-graph}, {kind: Function, package: a/function-azure-graph}")},
		"the monolith":            {in: depends("{provider: a/provider-azure}"), note: "provider-azure is no package of this family"},
		"a dropped service":       {in: depends("{provider: a/provider-azure-orbital}"), fault: "no package provider-azure-orbital"},
		"another Configuration":   {in: depends("{configuration: a/base}"), note: "the Configuration base"},
		"an installed one":        {in: installed, note: "the Configuration shop"},
		"which the Lock explains": {in: installed + "{apiVersion: pkg.crossplane.io/v1beta1, kind: Lock, packages: [{source: acme/shop, dependencies: [{type: Provider, package: " + cache + "}]}]}", crds: all, note: noKind},
	} {
		t.Run(reason, func(t *testing.T) {
			needs, err := packages.Of(set, entrakinds.Parse(t, tc.in), packages.Source{File: "functions/given/main.k"})
			tc.verify(t, needs, err)
		})
	}
}
