package xpazure

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const accountID = "$GROUP/providers/Microsoft.Storage/storageAccounts/$NAME"

type planReport struct {
	Items []struct {
		Object              struct{ Kind, Name string }
		Action, ID, Message string
		Destroys            bool
		Changes             []struct {
			Path               string
			Old, New           any
			Unknown, Sensitive bool
		}
	}
}

func (s *site) plan(status int, manifests string, args ...string) planReport {
	s.t.Helper()
	if manifests != "" {
		args = append(args, "-f", "-")
	}
	return decode[planReport](s.xpazure(status, manifests, append([]string{"plan", "-n", s.name, "-o", "json"}, args...)...))
}

// actions returns the action of each kind.
func (r planReport) actions() map[string]string {
	actions := map[string]string{}
	for _, item := range r.Items {
		actions[item.Object.Kind] = item.Action
	}
	return actions
}

// changes returns each as "Kind field: old -> new", sorted.
func (r planReport) changes() (changes []string) {
	for _, item := range r.Items {
		for _, c := range item.Changes {
			planned := values.Format(c.New)
			if c.Unknown && c.New == nil {
				planned = "unknown"
			}
			changes = append(changes, fmt.Sprintf("%s %s: %s -> %s", item.Object.Kind, strings.TrimPrefix(c.Path, "spec.forProvider."), values.Format(c.Old), planned))
		}
	}
	return slices.Sorted(slices.Values(changes))
}

// fulfils checks that a step makes the providers write to exactly the resources that a plan changes.
func (s *site) fulfils(r planReport, step func()) {
	s.t.Helper()
	planned, written := map[string]bool{}, map[string]bool{}
	for _, item := range r.Items {
		if item.Action == "create" || item.Action == "update" || item.Action == "delete" {
			planned[strings.ToLower(item.ID)] = true
		}
	}
	before := len(s.writes())
	step()
	for _, c := range s.writes()[before:] {
		written[strings.ToLower(c.Path)] = true
	}
	equal(s.t, "the resources that the providers wrote to", slices.Sorted(maps.Keys(written)), slices.Sorted(maps.Keys(planned)))
}

var group = object("", "ResourceGroup", "$NAME", "{$CONFIG, forProvider: {location: westeurope}}")

func storage(more string) string {
	return object("storage", "Account", "$NAME", "{$CONFIG, writeConnectionSecretToRef: {name: keys}, forProvider: {accountTier: Standard, accountReplicationType: LRS, resourceGroupNameRef: {name: $NAME}, "+more+"}}")
}

func TestAPlanIsWhatTheProvidersThenDo(t *testing.T) {
	s := newSite(t)
	container := object("storage", "Container", "logs", "{$CONFIG, forProvider: {storageAccountIdSelector: {}}}")
	queue := object("storage", "Queue", "jobs", "{$CONFIG, forProvider: {storageAccountNameRef: {name: $NAME}}}")
	// Each comes before what it refers to.
	stack := func(more string) string { return documents(queue, container, storage(more), group) }

	first := stack("location: westeurope, tags: {team: a, stage: trial}")
	plan := s.plan(2, first)
	equal(t, "the first plan", plan.actions(), map[string]string{"ResourceGroup": "create", "Account": "create", "Container": "create", "Queue": "create"})
	for _, want := range []string{`Account tags.team: null -> "a"`, s.expand(`Account resourceGroupName: null -> "$NAME"`), "Container storageAccountId: null -> unknown"} {
		if !slices.Contains(plan.changes(), want) {
			t.Errorf("the first plan lacks %s: %q", want, plan.changes())
		}
	}
	s.xpazure(2, first, "plan", "-n", s.name, "-f", "-").has(
		"+ Container "+s.name+"/logs will be created (<stdin>:6)", s.expand("+ storageAccountId = (unknown until Account $NAME/$NAME exists)"), "Plan: 4 to create, 0 to update.")
	s.apply(first)
	s.settle(first)
	for _, item := range plan.Items {
		if item.ID != "" && s.azure(item.ID, "id") == nil {
			t.Errorf("the providers did not create %s", item.ID)
		}
	}
	s.xpazure(0, first, "plan", "-n", s.name, "-f", "-").has("No changes")
	if len(kubeVerbs(t)) == 0 {
		t.Error("the audit log shows no request of xpazure's, so it proves nothing")
	}

	// The apply removes a tag, and leaves what the provider wrote into the spec.
	second := stack("location: westeurope, accessTier: Cool, tags: {team: b}")
	plan = s.plan(2, second)
	equal(t, "the update", plan.changes(), []string{`Account accessTier: "Hot" -> "Cool"`, `Account tags.stage: "trial" -> null`, `Account tags.team: "a" -> "b"`})
	keys, err := box.Azure.Post(s.expand(accountID), "listKeys", nil)
	must(t, err)
	s.xpazure(2, second, "plan", "-n", s.name, "-f", "-").
		has(`~ accessTier = "Hot" -> "Cool"`, `- tags.stage = "trial" -> (unset)`, "Plan: 0 to create, 1 to update, 3 unchanged.").
		lacks(values.String(values.Blocks(keys["keys"])[0], "value"))
	s.fulfils(plan, func() { s.apply(second); s.settle(second) })
	equal(t, "the account in Azure", values.Format([]any{s.azure(accountID, "properties.accessTier"), s.azure(accountID, "tags")}), `["Cool",{"team":"b"}]`)

	// Drift shows with no manifest.
	s.plan(0, "")
	must(t, box.Azure.Mutate(s.expand(accountID), func(body map[string]any) { values.Set(body, "tags.team", "intruder") }))
	plan = s.plan(2, "")
	equal(t, "the drift", plan.changes(), []string{`Account tags.team: "intruder" -> "b"`})
	s.fulfils(plan, func() { s.poll(second) })

	moved := storage("location: westus2, accessTier: Cool, tags: {team: b}")
	plan = s.plan(2, moved)
	equal(t, "the move", plan.actions(), map[string]string{"Account": "refuse"})
	equal(t, "the move", plan.changes(), []string{`Account location: "westeurope" -> "westus2"`})
	s.fulfils(plan, func() {
		s.apply(moved)
		equal(t, "the refusal", s.await(moved, "ReplacementRefused")[0].Message, plan.Items[0].Message)
	})
}

func TestPlanMergesAsKubectlDoes(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", "location: westeurope")
	s.put(accountID, "{location: westeurope, kind: StorageV2, sku: {name: Standard_LRS}, tags: {old: x}}")
	withLists := func(more string) string {
		return `{apiVersion: storage.azure.upbound.io/v1beta1, kind: Account, metadata: {name: $NAME, annotations: {crossplane.io/external-name: $NAME}}, spec: {providerConfigRef: {name: $NAME},
		  forProvider: {location: westeurope, accountTier: Standard, accountReplicationType: LRS, resourceGroupName: $NAME, ` + more + "}}}"
	}
	first := withLists("tags: {a: '1', b: '2'}")
	s.xpazure(2, first, "plan", "-f", "-").has("the object adopts it, overwrites what differs", `- tags.old = "x" -> (unset)`)
	s.kubectlApply(first)
	s.settle(first)

	second := withLists("tags: {a: '1'}, networkRules: [{defaultAction: Deny}]")
	plan := s.plan(2, second)
	if changes := plan.changes(); len(changes) != 2 || !strings.Contains(changes[0], `"Deny"`) || changes[1] != `Account tags.b: "2" -> null` {
		t.Errorf("the plan has the changes %q", changes)
	}
	// Another manager's apply leaves kubectl's tag alone.
	equal(t, "another manager's changes", s.plan(0, withLists("tags: {a: '1'}"), "--field-manager", "other").changes(), nil)
	s.fulfils(plan, func() { s.kubectlApply(second); s.settle(second) })
	equal(t, "the account in Azure", values.Format([]any{s.azure(accountID, "properties.networkAcls.defaultAction"), s.azure(accountID, "tags")}), `["Deny",{"a":"1"}]`)
	s.plan(0, second)
}

func TestPlanWithoutACluster(t *testing.T) {
	s := newSite(t)
	s.env = box.Azure.Env()
	s.put("$GROUP", "location: westeurope")
	box.Azure.Inject(simulator.Fault{Principal: s.credentials.ClientID, Status: http.StatusTooManyRequests, RetryAfter: time.Second, Times: 2})
	manifests := documents(
		group,
		"{apiVersion: v1, kind: Secret, metadata: {name: principal}, stringData: {password: hunter2hunter2}}\n",
		object("containerservice", "KubernetesCluster", "k", `{forProvider: {location: westeurope, resourceGroupNameRef: {name: $NAME}, dnsPrefix: k,
		  defaultNodePool: {name: system, vmSize: Standard_D2s_v5, nodeCount: 1}, servicePrincipal: {clientId: c, clientSecretSecretRef: {name: principal, key: password}}}}`),
		object("containerservice", "KubernetesClusterNodePool", "more", "{forProvider: {kubernetesClusterIdRef: {name: k}, vmSize: Standard_D2s_v5}}"),
		object("authorization", "RoleAssignment", "reader", "{forProvider: {scope: $GROUP, roleDefinitionName: Reader, principalId: 0b1ec700-0000-4000-8000-000000000001}}"),
	)
	s.xpazure(2, manifests, "plan", "-f", "-", "--credentials", "azure.json").lacks("hunter2").has(
		"No cluster was read", `+ defaultNodePool.vmSize = "Standard_D2s_v5"`, "+ kubernetesClusterId = (unknown until KubernetesCluster default/k exists)",
		"+ name = (unknown until the object exists)", "Plan: 3 to create, 0 to update, 1 unchanged.")
	s.xpazure(2, manifests, "plan", "-f", "-", "--credentials", "azure.json", "-o", "json").lacks("hunter2")
	s.xpazure(1, "", "plan", "--credentials", "azure.json").has("no drift to show")
}

func TestPlanSaysWhatItCannotPlan(t *testing.T) {
	s := newSite(t)
	circle := func(name, other string) string {
		return object("storage", "Container", name, "{$CONFIG, forProvider: {storageAccountIdRef: {kind: Container, name: "+other+"}}}")
	}
	s.xpazure(1, documents(
		group,
		storage("location: westeurope, accessTier: Tepid"),
		object("storage", "Container", "typo", "{$CONFIG, forProvider: {storageAcountId: x}}"),
		object("storage", "Share", "orphan", "{$CONFIG, forProvider: {quota: 1, storageAccountIdRef: {name: absent}}}"),
		object("", "ResourceGroup", "ghost", "{$CONFIG, managementPolicies: [Observe], forProvider: {}}"),
		circle("hen", "egg"), circle("egg", "hen"),
	), "plan", "-n", s.name, "-f", "-").has(
		"InvalidSpec: cannot create Account", "did you mean storageAccountId?", `Account "`+s.name+`/absent" does not exist`, "ResourceNotFound",
		`/egg" is not ready yet`, "Plan: 1 to create, 0 to update, 6 failed.")
}

func TestAPodsIdentityNeedsCredentials(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", "location: westeurope")
	s.apply(object("", "ClusterProviderConfig", "$NAME", fmt.Sprintf("{metadataHost: %q, subscriptionID: %s, credentials: {source: OIDCTokenFile}}", box.Azure.Host(), s.credentials.SubscriptionID)))
	s.xpazure(1, group, "plan", "-f", "-").has("relies on the identity or files of the provider's pod", "pass --credentials")
	s.xpazure(1, "", "import", "$GROUP", "--provider-config", s.name).has("pass --credentials")

	// The configuration still chooses the subscription.
	elsewhere := s.credentials
	elsewhere.SubscriptionID = box.Azure.Credentials().SubscriptionID
	s.plan(0, group, "--credentials", s.write("elsewhere.json", values.Format(elsewhere)))

	// A tenant does not choose where the user's credentials go.
	s.apply(object("", "ProviderConfig", "tenant", fmt.Sprintf("{metadataHost: %q, credentials: {source: None}}", box.Azure.Host())))
	args := []string{"import", "$GROUP", "--credentials", "azure.json", "-n", s.name, "--provider-config", "tenant", "--provider-config-kind", "ProviderConfig"}
	s.xpazure(1, "", args...).has("without --allow-tenant-endpoints")
	s.xpazure(0, "", append(args, "--allow-tenant-endpoints")...)
}

func TestAPlanShowsAdoptionsAndCollisions(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", `{location: westeurope}`)
	s.xpazure(0, group, "plan", "-n", s.name, "-f", "-").has("the object adopts it, as it matches, but does not own it")
	s.xpazure(1, strings.Replace(group, "westeurope", "northeurope", 1), "plan", "-n", s.name, "-f", "-").has("ResourceExists", `"westeurope" in Azure`)

	naming := func(name, resource string) string {
		return "{apiVersion: azure.m.upbound.io/v1beta1, kind: ResourceGroup, metadata: {name: " + name +
			", annotations: {crossplane.io/external-name: " + resource + "}}, spec: {$CONFIG, forProvider: {location: westeurope}}}\n"
	}
	both := documents(naming("a", "$NAME-new"), naming("b", "$NAME-NEW"))
	s.xpazure(1, both, "plan", "-n", s.name, "-f", "-").has("Plan: 1 to create", "ResourceContested", s.expand(`ResourceGroup "$NAME/a" manages`))
	newShell(t).piping(s.expand(both)).run(0, "check", "-f", "-").has("stands for the same resource")

	s.apply(group)
	s.settle(group)
	s.xpazure(1, naming("renamed", "$NAME"), "plan", "-n", s.name, "-f", "-").has("ResourceContested", s.expand(`ResourceGroup "$NAME/$NAME" manages`))
	equal(t, "the writes", len(s.writes()), 0)
}

func TestAPlanShowsAReplacement(t *testing.T) {
	s := newSite(t)
	first := documents(group, storage("location: westeurope"))
	s.apply(first)
	s.settle(first)
	moved := strings.Replace(storage("location: northeurope"), "metadata: {", `metadata: {annotations: {azure.upbound.io/allow-replacement: "true"}, `, 1)
	writes := len(s.writes())
	equal(t, "the plan", s.plan(2, moved).actions(), map[string]string{"Account": "replace"})
	s.xpazure(2, moved, "plan", "-n", s.name, "-f", "-").has("will be deleted with all that it holds", "1 to replace")
	equal(t, "the writes", len(s.writes()), writes)
}

func TestAPlanKnowsWhatAChildObjectManages(t *testing.T) {
	s := newSite(t)
	rules := func(action string) string {
		return object("storage", "AccountNetworkRules", "rules", "{$CONFIG, forProvider: {storageAccountIdRef: {name: $NAME}, defaultAction: "+action+"}}")
	}
	live := documents(group, storage("location: westeurope"), rules("Deny"))
	s.apply(live)
	s.settle(live)
	opening := storage("location: westeurope, networkRules: {defaultAction: Allow}")
	s.xpazure(1, opening, "plan", "-n", s.name, "-f", "-").has("ResourceContested", `AccountNetworkRules "`+s.name+`/rules"`)
	equal(t, "the plan of both", s.plan(2, documents(opening, rules("Allow"))).actions(), map[string]string{"Account": "wait", "AccountNetworkRules": "update"})
}
