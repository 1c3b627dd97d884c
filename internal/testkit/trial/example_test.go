package trial

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

var someone = identity{run: "first", subscription: "real-subscription", tenant: "real-tenant", principal: "real-principal"}

const (
	placeholder = "/subscriptions/50b50000-0000-4000-8000-000000000001"
	aGroup      = `{apiVersion: azure.m.upbound.io/v1beta1, kind: ResourceGroup, metadata: {name: storage}, spec: {forProvider: {location: westeurope}}}`
)

// object returns a namespaced managed resource, given as member/Kind.
func object(of, metadata, forProvider string) string {
	member, name := path.Split(of)
	return "{apiVersion: " + strings.Replace(member, "/", ".", 1) + "azure.m.upbound.io/v1beta1, kind: " + name + ", metadata: {" + metadata + "}, spec: {forProvider: {" + forProvider + "}}}"
}

func load(t *testing.T, who identity, documents ...string) (example, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "example.yaml")
	if err := os.WriteFile(file, []byte("---\n"+strings.Join(documents, "\n---\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	examples, err := who.load([]string{file})
	if len(examples) != 1 {
		t.Fatal(err)
	}
	return examples[0], err
}

func TestNamesAreFreshWhereverTheyStand(t *testing.T) {
	documents := []string{
		aGroup,
		object("storage/Account", `name: logs, annotations: {lifecycle.azure.upbound.io/update: "tags: {storage: logs}"}`, `resourceGroupNameRef: {name: storage}`),
		object("storage/Container", `name: daily`, `storageAccountId: `+placeholder+`/resourceGroups/storage/providers/Microsoft.Storage/storageAccounts/logs,
  metadata: {url: "https://logs.blob.core.windows.net/daily", json: '{"account":"logs"}', other: catalogs logs-old www.logs.net, long: exampleabcde2}`),
		object("keyvault/Vault", `name: exampleabcde`, `resourceGroupName: storage, tenantId: `+anyID+`,
  accessPolicy: [{tenantId: 7e4a0000-0000-4000-8000-000000000001, objectId: `+anyID+`, applicationId: `+anyID+`}]`),
		object("network/PrivateDNSZone", `name: zone, annotations: {crossplane.io/external-name: privatelink.storage.net}`, `resourceGroupName: storage`),
	}
	e, err := load(t, someone, documents...)
	if err != nil {
		t.Fatal(err)
	}
	group, account, vault := e.objects[0].GetName(), e.objects[1].GetName(), e.objects[3].GetName()
	for _, name := range []string{group, account, vault} {
		if !regexp.MustCompile(`^` + someone.mark() + `[a-z]{5}$`).MatchString(name) {
			t.Errorf("%q is not the run's mark and five letters", name)
		}
	}
	for _, c := range []struct {
		object     int
		path, want string
	}{
		{0, "spec.forProvider.tags." + runTag, "first"},
		{1, "apiVersion", "storage.azure.m.upbound.io/v1beta1"},
		{1, "spec.forProvider.resourceGroupNameRef.name", group},
		{2, "metadata.name", "daily"},
		{2, "spec.forProvider.storageAccountId", "/subscriptions/real-subscription/resourceGroups/" + group + "/providers/Microsoft.Storage/storageAccounts/" + account},
		{2, "spec.forProvider.metadata.url", "https://" + account + ".blob.core.windows.net/daily"},
		{2, "spec.forProvider.metadata.json", `{"account":"` + account + `"}`},
		{2, "spec.forProvider.metadata.other", "catalogs logs-old www.logs.net"},
		{2, "spec.forProvider.metadata.long", vault + "2"},
		{3, "spec.forProvider.tenantId", "real-tenant"},
	} {
		if got := values.String(e.objects[c.object].Object, c.path); got != c.want {
			t.Errorf("%s is %q, want %q", c.path, got, c.want)
		}
	}
	for got, want := range map[string]string{
		values.Format(updateOf(e.objects[1])):                                           `{"tags":{"storage":"` + account + `"}}`,
		values.Format(values.Get(e.objects[3].Object, "spec.forProvider.accessPolicy")): `[{"applicationId":"` + anyID + `","objectId":"real-principal","tenantId":"real-tenant"}]`,
		e.objects[4].GetAnnotations()["crossplane.io/external-name"]:                    "privatelink.storage.net",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	second := someone
	second.run = "second"
	if again, _ := load(t, second, documents...); again.objects[1].GetName() == account || account == vault {
		t.Errorf("the name %q is given twice", account)
	}
}

func TestWhatReachesBeyondTheRunsGroupsIsRefused(t *testing.T) {
	const named, inside, outside, foreign = "name: thing", "resourceGroupNameRef: {name: storage}", "does not lie in a resource group", "which is no resource group of the manifest"
	for reason, c := range map[string]struct{ document, refusal string }{
		"a resource in the group":       {object("storage/Account", named, inside), ""},
		"a built-in role on the group":  {object("authorization/RoleAssignment", named, "scopeRef: {name: storage}, roleDefinitionId: "+placeholder+"/providers/Microsoft.Authorization/roleDefinitions/x"), ""},
		"a resource in another group":   {object("storage/Account", named, "resourceGroupName: production"), foreign},
		"although it has a reference":   {object("storage/Account", named, inside+", resourceGroupName: production"), foreign},
		"a child of another's resource": {object("storage/Container", named, "storageAccountId: "+placeholder+"/resourceGroups/production/providers/Microsoft.Storage/storageAccounts/a"), foreign},
		"a namesake elsewhere":          {object("storage/Container", named, "storageAccountId: /subscriptions/other/resourceGroups/storage/providers/Microsoft.Storage/storageAccounts/a"), foreign},
		"an item in another's account":  {object("storage/ShareDirectory", named, `storageShareUrl: "https://production.file.core.windows.net/a"`), outside},
		"an import by ID":               {object("authorization/RoleAssignment", named+", annotations: {crossplane.io/external-name: "+placeholder+"/providers/Microsoft.Authorization/roleAssignments/x}", "scopeRef: {name: storage}"), foreign},
		"a grant on the subscription":   {object("authorization/RoleAssignment", named, "scope: "+placeholder), foreign},
		"a grant on the tenant":         {object("authorization/RoleAssignment", named, "scope: /"), outside},
		"an update that leaves":         {object("authorization/RoleAssignment", named+`, annotations: {lifecycle.azure.upbound.io/update: "scope: `+placeholder+`"}`, "scopeRef: {name: storage}"), foreign},
		"a subscription's setting":      {object("security/SecurityCenterSubscriptionPricing", named, "tier: Standard"), outside},
		"a registration":                {object("ResourceProviderRegistration", named, "name: Microsoft.Quantum"), outside},
		"a new subscription":            {object("Subscription", named, "subscriptionName: a"), outside},
		"a management group":            {object("management/ManagementGroup", named, "displayName: a"), outside},
		"a commitment":                  {object("network/DDoSProtectionPlan", named, inside), "minimum term"},
		"a template":                    {object("resources/ResourceGroupTemplateDeployment", named, inside), "anything anywhere"},
		"a locked container":            {object("storage/ContainerImmutabilityPolicy", named, "storageContainerResourceManagerIdRef: {name: a}, locked: true"), "would lock data"},
		"a locked account":              {object("storage/Account", named, inside+", immutabilityPolicy: {state: Locked}"), "would lock data"},
		"a group that keeps its name":   {object("ResourceGroup", "name: a.b", "location: westeurope"), "can't be replaced"},
		"an application":                {`{apiVersion: applications.azuread.m.upbound.io/v1beta1, kind: Application, metadata: {name: a}, spec: {forProvider: {displayName: a}}}`, "tenant's directory"},
		"other credentials":             {`{apiVersion: azure.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}}`, "brings its own configuration"},
	} {
		if _, err := load(t, someone, aGroup, c.document); (err == nil) != (c.refusal == "") || (err != nil && !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%s: got %v, want the refusal %q", reason, err, c.refusal)
		}
	}
}

func TestEveryBarredPatternMatchesAKind(t *testing.T) {
	for _, bar := range barred {
		for _, pattern := range bar.resources {
			if !slices.ContainsFunc(catalog.Entries(), func(e kind.Entry) bool { return isAmong(e.Resource, pattern) }) {
				t.Errorf("%s matches no kind", pattern)
			}
		}
	}
}

func TestMostExamplesAreFit(t *testing.T) {
	const folder = "../../../examples/"
	written, _ := filepath.Glob(folder + "*.yaml")
	generated, _ := filepath.Glob(folder + "generated/*/*.yaml")
	fit := 0
	for _, file := range slices.Concat(written, generated) {
		_, err := someone.load([]string{file})
		if err == nil {
			fit++
			continue
		}
		t.Log(strings.ReplaceAll(err.Error(), folder, ""))
		if slices.Contains([]string{"storage-blobs.yaml", "aks.yaml", "redis.yaml"}, strings.TrimPrefix(file, folder)) {
			t.Errorf("the docs and the workflow suggest %s", file)
		}
	}
	all := len(written) + len(generated)
	if t.Logf("%d of %d examples are fit", fit, all); 4*fit < 3*all || all == 0 {
		t.Error("a run should take three examples in four")
	}
}
