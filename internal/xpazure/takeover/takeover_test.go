package takeover

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/entrakinds"
	"github.com/providerazure/provider-azure/internal/xpazure/cluster"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/plan"
	"github.com/providerazure/provider-azure/internal/xpazure/takeover/route"
)

func parse(t *testing.T, documents ...string) []*unstructured.Unstructured {
	t.Helper()
	return manifest.Unstructured(entrakinds.Parse(t, documents...))
}

// expect checks that there is one finding for each text, in order. A text is a severity, a colon and a part of the message.
func expect(t *testing.T, found findings, want ...string) {
	t.Helper()
	got := found.sorted()
	if !slices.EqualFunc(got, want, func(f Finding, text string) bool {
		severity, part, _ := strings.Cut(text, ": ")
		return string(f.Severity) == severity && strings.Contains(f.Message, part)
	}) {
		t.Errorf("the findings are %+v, want %q", got, want)
	}
}

func TestKinds(t *testing.T) {
	const account, cache = "Account.storage.azure.upbound.io", "HPCCache.storagecache.azure.upbound.io"
	for name, tc := range map[string]struct {
		kind, stored, served string
		hasObject            bool
		want                 []string
	}{
		"both of our versions":            {account, "v1beta1 v1beta2", "v1beta1 v1beta2", false, nil},
		"a configuration":                 {"ProviderConfig.azure.upbound.io", "v1beta1", "v1beta1", false, nil},
		"a stored version that we lack":   {account, "v1beta1 v1beta3", "v1beta1 v1beta3", false, []string{"blocks: stored as v1beta3"}},
		"a version of the other scope":    {"Account.storage.azure.m.upbound.io", "v1beta2", "v1beta2", false, []string{"blocks: store them as v1beta1,"}},
		"a version that is only served":   {account, "v1beta1", "v1beta1 v1beta3", false, []string{"changes: we don't serve v1beta3"}},
		"a dropped kind in use":           {cache, "v1beta1", "v1beta1", true, []string{"blocks: Azure has retired HPC Cache"}},
		"a dropped kind that is not":      {cache, "v1beta1", "v1beta1", false, []string{"note: no object"}},
		"a kind that we have never known": {"Novelty.storage.azure.upbound.io", "v1beta1", "v1beta1", true, []string{"blocks: no kind Novelty"}},
		"a service that we lack":          {"Spacecraft.orbital.azure.upbound.io", "v1beta1", "v1beta1", true, []string{"changes: stay with the provider"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := cluster.Definition{Kind: schema.ParseGroupKind(tc.kind), Stored: strings.Fields(tc.stored), Served: strings.Fields(tc.served)}
			var objects []*unstructured.Unstructured
			if tc.hasObject {
				objects = parse(t, fmt.Sprintf("{apiVersion: %s/v1beta1, kind: %s, metadata: {name: a}}\n", d.Kind.Group, d.Kind.Kind))
			}
			found := findings{}
			found.kinds([]cluster.Definition{d}, objects)
			expect(t, found, tc.want...)
		})
	}
}

func TestRuntime(t *testing.T) {
	args := func(words ...string) corev1.Container { return corev1.Container{Args: words} }
	env := func(name, value string) corev1.Container {
		return corev1.Container{Env: []corev1.EnvVar{{Name: name, Value: value}}}
	}
	for name, tc := range map[string]struct {
		container corev1.Container
		want      []string
	}{
		"flags that we share":         {args("-d", "--poll", "5m", "--sync=2h", "--no-enable-secret-cache", "--allow-tenant-files"), nil},
		"every flag that we lack":     {args("--provider-ttl", "hush", "--debug", "--enable-external-secret-stores"), []string{"blocks: --enable-external-secret-stores, which", "blocks: --provider-ttl, which"}},
		"a bad value":                 {args("--poll=hush"), []string{"blocks: --poll with a value"}},
		"a value out of range":        {args("--max-reconcile-rate", "0"), []string{"blocks: --max-reconcile-rate with a value"}},
		"a flag and value in one":     {args("--poll hush"), []string{"blocks: passes --poll"}},
		"a stray word":                {args("hush"), []string{"blocks: no flag"}},
		"a value from a variable":     {args("--poll=$(POLL)"), nil},
		"an unknown flag with one":    {args("--ttl=$(TTL)"), []string{"blocks: --ttl, which"}},
		"flags in the command":        {corev1.Container{Command: []string{"/usr/local/bin/provider", "--ttl=hush"}}, []string{"blocks: --ttl, which"}},
		"a variable with a successor": {env("ARM_AUXILIARY_TENANT_IDS", "hush"), []string{"changes: set spec.auxiliaryTenantIDs"}},
		"a variable with none":        {env("ARM_PARTNER_ID", "hush"), []string{"changes: nothing takes its place"}},
		"a flag's variable":           {env("PROVIDER_POLL", "1m"), []string{"changes: pass --poll"}},
		"a harmless variable":         {env("ARM_SKIP_PROVIDER_REGISTRATION", "true"), []string{"note: we register no"}},
		"a variable that we obey":     {env("AZURE_CLIENT_ID", "hush"), nil},
		"a variable that nobody does": {env("arm_client_id", "hush"), nil},
		"a bad value of ours":         {env("WEBHOOK_PORT", "hush"), []string{"blocks: sets WEBHOOK_PORT"}},
	} {
		t.Run(name, func(t *testing.T) {
			found := findings{}
			found.runtime(provider{container: tc.container}, nil)
			expect(t, found, tc.want...)
			if text := fmt.Sprint(found); strings.Contains(text, "hush") {
				t.Errorf("a value is quoted: %s", text)
			}
		})
	}
}

func TestProvidersAreTheFamilysWithTheSettingsInForce(t *testing.T) {
	object := func(kind, name, rest string) string {
		return "{apiVersion: pkg.crossplane.io/v1, kind: " + kind + ", metadata: {name: " + name + "}, " + rest + "}\n"
	}
	in := route.Installation{
		Providers: parse(t,
			object("Provider", "family", "spec: {package: 'localhost:5000/a/provider-family-azure:v2.0.0'}"),
			object("Provider", "entra", "spec: {package: 'a.io/a/provider-azuread:v2@sha256:ab', runtimeConfigRef: {name: own}}"),
			object("Provider", "storage", "spec: {package: a.io/a/provider-azure-storage, runtimeConfigRef: {name: own}}, status: {currentRevision: storage-1}"),
			object("Provider", "other", "spec: {package: 'a.io/provider-azure-x/provider-aws-s3:v2.0.0'}"),
		),
		ProviderRevisions: parse(t, object("ProviderRevision", "storage-1", "status: {appliedImageConfigRefs: [{name: rule, reason: ConfigureRuntime}]}")),
		ImageConfigs:      parse(t, object("ImageConfig", "rule", "spec: {runtime: {configRef: {name: ruled}}}")),
		RuntimeConfigs: parse(t, object("DeploymentRuntimeConfig", "own",
			"spec: {deploymentTemplate: {spec: {template: {spec: {containers: [{name: sidecar, args: [a]}, {name: package-runtime, args: [-d]}]}}}}}")),
	}
	var got []string
	for _, p := range (findings{}).providers(in) {
		got = append(got, fmt.Sprint(p.member, " ", p.runtimeConfig, " ", p.container.Args))
	}
	if diff := cmp.Diff([]string{"config default []", "azuread own [-d]", "storage ruled []"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTenants(t *testing.T) {
	const files, pod, endpoints = "--allow-tenant-files", "--allow-tenant-pod-identity", "--allow-tenant-endpoints"
	providers := []provider{
		{key: kinds.Key{Name: "family"}, member: family.Root},
		{key: kinds.Key{Name: "storage"}, member: "storage", container: corev1.Container{Args: []string{"--unknown", pod}}},
		{key: kinds.Key{Name: "entra"}, member: family.Entra},
	}
	for name, tc := range map[string]struct {
		group, kind, spec string
		flags             map[string][]string
		want              []string
	}{
		"a Secret":            {"azure.m", "ProviderConfig", "credentials: {source: Secret}", map[string][]string{}, nil},
		"the cluster owner's": {"azure.m", "ClusterProviderConfig", "credentials: {source: OIDCTokenFile}", map[string][]string{}, nil},
		"the cluster scope":   {"azure", "ProviderConfig", "credentials: {source: Filesystem}", map[string][]string{}, nil},
		"every need, where a provider lacks it": {
			"azure.m", "ProviderConfig", "credentials: {source: OIDCTokenFile}, oidcTokenFilePath: /a",
			map[string][]string{"family": {files, pod}, "storage": {files}}, []string{"changes: OIDCTokenFile in a", "changes: spec.oidcTokenFilePath"},
		},
		"Entra's own": {
			"azuread.m", "ProviderConfig", "credentials: {source: SystemAssignedManagedIdentity}, msiEndpoint: 'http://a'",
			map[string][]string{"entra": {endpoints, pod}}, []string{"changes: " + pod, "changes: " + endpoints},
		},
		"what no flag allows": {"azure.m", "ProviderConfig", "credentials: {source: ServiceAccount}, metadataHost: a", map[string][]string{}, []string{"blocks: spec.metadataHost"}},
		"a damaged spec":      {"azure.m", "ProviderConfig", "credentials: 1", map[string][]string{}, []string{"unread: a configuration's spec"}},
	} {
		t.Run(name, func(t *testing.T) {
			found := findings{}
			config := parse(t, fmt.Sprintf("{apiVersion: %s.upbound.io/v1beta1, kind: %s, metadata: {name: a, namespace: a}, spec: {%s}}\n", tc.group, tc.kind, tc.spec))
			if diff := cmp.Diff(tc.flags, found.tenants(kinds.Set{}, providers, config, nil)); diff != "" {
				t.Error(diff)
			}
			expect(t, found, tc.want...)
		})
	}
}

func TestCompositions(t *testing.T) {
	const (
		policy = "apiVersion: conditionalaccess.azuread.m.upbound.io/v1beta1, kind: AccessPolicy"
		filter = "spec.forProvider.conditions.applications.filter"
		source = `apiVersion: conditionalaccess.azuread.m.upbound.io/v1beta1\nkind: AccessPolicy\nspec:\n forProvider:\n  conditions:\n   applications:\n    `
	)
	set := entrakinds.WithoutPlugin(t)
	for name, tc := range map[string]struct {
		input string
		want  []string
	}{
		"a sound base":    {"resources: [{base: {" + policy + "}, patches: [{fromFieldPath: spec.a, toFieldPath: " + filter + "ed}]}]", nil},
		"a base's field":  {"resources: [{base: {" + policy + ", spec: {forProvider: {conditions: {applications: {filter: {mode: a}}}}}}}]", []string{"changes: a base of AccessPolicy: " + filter}},
		"a patch":         {"resources: [{base: {" + policy + "}, patches: [{toFieldPath: 'spec.initProvider.conditions[0].applications[0][filter].mode'}]}]", []string{"changes: a patch of"}},
		"a patch set":     {"patchSets: [{name: a, patches: [{fromFieldPath: " + filter + "}]}], resources: [{base: {" + policy + "}, patches: [{type: PatchSet, patchSetName: a}]}]", []string{"changes: a patch of"}},
		"an unused set":   {"patchSets: [{name: a, patches: [{fromFieldPath: " + filter + "}]}], resources: [{base: {" + policy + "}}]", nil},
		"a patch back":    {"resources: [{base: {" + policy + "}, patches: [{type: ToCompositeFieldPath, toFieldPath: " + filter + "}]}]", nil},
		"a version":       {"resources: [{base: {apiVersion: groups.azuread.upbound.io/v1alpha1, kind: Group}}]", []string{"changes: we don't serve Group"}},
		"a template":      {`template: "` + source + `filter: {{ .a }}"`, []string{"changes: seems to set"}},
		"a comment there": {`template: "` + source + `# filter: a"`, nil},
		"a dropped kind":  {`source: "apiVersion = 'orbital.azure.upbound.io/v1beta1'\nkind = 'Spacecraft'"`, []string{"changes: Azure has retired Orbital"}},
		"a computed kind": {`template: "apiVersion: groups.azuread.upbound.io/v1beta1\nkind: {{ .kind }}"`, []string{"note: compute a kind"}},
		"another cloud":   {"resources: [{base: {apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket}}]", nil},
	} {
		t.Run(name, func(t *testing.T) {
			found := findings{}
			found.compositions(set, parse(t, "{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: {name: a}, spec: {pipeline: [{input: {apiVersion: pt.fn.crossplane.io/v1beta1, "+tc.input+"}}]}}\n"))
			expect(t, found, tc.want...)
		})
	}
}

func planOf(items ...plan.Item) *plan.Report {
	r := &plan.Report{Summary: map[plan.Action]int{}, Items: items}
	for _, item := range items {
		r.Summary[item.Action]++
	}
	return r
}

func TestVerdict(t *testing.T) {
	for name, tc := range map[string]struct {
		item plan.Item
		way  *route.Route
		want Verdict
	}{
		"nothing":                   {plan.Item{Action: plan.None}, &route.Route{Notes: []string{"a"}}, Ready},
		"a write":                   {plan.Item{Action: plan.Update}, &route.Route{}, Attention},
		"a refusal":                 {plan.Item{Action: plan.Refuse}, &route.Route{}, Attention},
		"an adoption":               {plan.Item{Action: plan.None, Notes: []string{"the object adopts it"}}, &route.Route{}, Attention},
		"a failure":                 {plan.Item{Action: plan.Fail, Reason: failure.ResourceContested}, &route.Route{}, Blocked},
		"a failure that is ours":    {plan.Item{Action: plan.Fail, Reason: failure.CredentialsUnavailable}, &route.Route{}, Incomplete},
		"a resource that's unknown": {plan.Item{Action: plan.Unknown}, &route.Route{}, Incomplete},
		"no route":                  {plan.Item{Action: plan.None}, nil, Incomplete},
		"a blocked route":           {plan.Item{Action: plan.None}, &route.Route{Blockers: []string{"a"}}, Blocked},
	} {
		found, first := findings{}, planOf(tc.item)
		found.reconcile(*first, nil)
		if got := newReport(found, first, tc.way).Verdict; got != tc.want {
			t.Errorf("%s: the verdict is %s, want %s", name, got, tc.want)
		}
	}
}

func TestALargeClusterGivesAShortTextAndAWholeReport(t *testing.T) {
	found := findings{}
	var items []plan.Item
	for i := range 5000 {
		key := kinds.Key{Kind: "Account", Name: fmt.Sprint("a", i)}
		items = append(items, plan.Item{Object: key, Action: plan.None, Notes: []string{"spec.forProvider.a has no effect"}})
		found.add(Blocks, Reconcile, key.Name+" fails", key)
	}
	found.reconcile(*planOf(items...), nil)
	report := newReport(found, planOf(items...), &route.Route{})
	var text bytes.Buffer
	report.Print(console.NewPrinter(&text))
	if lines := strings.Count(text.String(), "\n"); lines > 70 || !strings.Contains(text.String(), "and 4997 more") || !strings.Contains(text.String(), "4975 more of the topic") {
		t.Errorf("the text has %d lines:\n%s", lines, &text)
	}
	if last := report.Findings[len(report.Findings)-1]; len(report.Findings) != 5001 || len(last.Objects) != 5000 {
		t.Errorf("the report has %d findings, and the last has %d objects", len(report.Findings), len(last.Objects))
	}
}

func TestNoValueOfAnArgumentOrVariableIsQuoted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var c corev1.Container
		value := rapid.StringMatching(`[a-z$(= ]{0,3}hush[a-z)= -]{0,3}`)
		for _, flag := range rapid.SliceOf(rapid.SampledFrom([]string{"--poll", "--debug", "--token", "-x", "-s"})).Draw(t, "flags") {
			joint := rapid.SampledFrom([]string{"=", " ", "\x00"}).Draw(t, "joint")
			c.Args = append(c.Args, strings.Split(flag+joint+value.Draw(t, "value"), "\x00")...)
		}
		for _, name := range rapid.SliceOf(rapid.SampledFrom([]string{"ARM_CLIENT_SECRET", "LEADER_ELECTION", "A"})).Draw(t, "names") {
			c.Env = append(c.Env, corev1.EnvVar{Name: name, Value: value.Draw(t, "value")})
		}
		found := findings{}
		if found.runtime(provider{container: c}, nil); strings.Contains(fmt.Sprint(found), "hush") {
			t.Fatalf("a value is quoted: %v", found)
		}
	})
}
