package xpazure

import (
	"fmt"
	"strings"
	"testing"
)

// A checkCase is a file and its findings, each as "line severity path: a part of its message".
type checkCase struct {
	manifest string
	want     []string
}

// checkEach checks each case by itself, as the objects of one would meet those of another.
func checkEach(t *testing.T, cases map[string]checkCase) {
	t.Helper()
	for reason, tc := range cases {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			o := newShell(t).piping(tc.manifest).run(min(len(tc.want), 1), "check", "--strict", "-f", "-", "-o", "json").lacks("unknown until")
			findings := decode[checkReport](o).Findings
			same := len(findings) == len(tc.want)
			for i := 0; same && i < len(findings); i++ {
				place, part, _ := strings.Cut(tc.want[i], ": ")
				same = place == fmt.Sprint(findings[i].Line, " ", findings[i].Severity, " ", findings[i].Path) && strings.Contains(findings[i].Message, part)
			}
			if !same {
				t.Errorf("got %+v\nwant %q", findings, tc.want)
			}
		})
	}
}

func TestCheckLeavesFluxVariablesAlone(t *testing.T) {
	t.Parallel()
	assignment := func(more string) string {
		return object("authorization", "RoleAssignment", "a", "{forProvider: {scope: /subscriptions/s, principalId: p, "+more+"}}")
	}
	checkEach(t, map[string]checkCase{
		"in any place, and the rest is checked": {
			account(`"logs${ENV}", namespace: "${TEAM:=a}", labels: {"${K}": "${V}"}`, `accessTier: "${TIER:=Hot}", isHnsEnabled: "${HNS}", tags: {"${KEY}": "a-${B}"},
  networkRules: "${RULES}", blobProperties: {deleteRetentionPolicy: {days: "${DAYS:-7}"}},
  minTlsVersion: TLS9, acountKind: "${KIND}"`),
			[]string{"6 error spec.forProvider.acountKind: did you mean", "6 error spec.forProvider.minTlsVersion: TLS9"},
		},
		"a field that is missing still is": {object("", "ResourceGroup", `"${NAME}"`, "{forProvider: {}}"), []string{"4 error spec.forProvider.location: is required"}},
		"unless a variable may name it":    {manifest: object("", "ResourceGroup", "g", `{forProvider: {"${FIELD}": westeurope}}`)},
		"or excuse it":                     {manifest: object("", "ResourceGroup", "g", `{managementPolicies: ["${POLICY}"], forProvider: {}}`)},
		"either may be empty":              {manifest: assignment(`roleDefinitionName: "${NAME:=}", roleDefinitionId: "${ID:=}"`)},
		"but not with text around it": {
			assignment(`roleDefinitionName: Reader, roleDefinitionId: "/roles/${ID}"`), []string{"4 error spec.forProvider.roleDefinitionName: only one of"},
		},
		"an escape is no variable": {account("a1a", `accessTier: "$${TIER}"`), []string{"4 error spec.forProvider.accessTier: $${TIER}"}},
		"nor is one that Flux is told to leave": {
			account("a1a, annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}", `accessTier: "${TIER}"`), []string{"4 error spec.forProvider.accessTier: ${TIER}"},
		},
		"a configuration": {manifest: object("", "ProviderConfig", "p", `{subscriptionID: "${SUB}", credentials: {source: "${SOURCE}"},
  reconciliationPolicy: {exponentialFailureRateLimiter: {maxDelay: "${DELAY}"}}}`)},
	})
}

func TestCheckWarnsOfRenamedTargets(t *testing.T) {
	t.Parallel()
	group := func(name string) string {
		return object("", "ResourceGroup", name, "{forProvider: {location: westeurope}}")
	}
	network := func(name, more string) string {
		return object("network", "VirtualNetwork", name, "{forProvider: {location: westeurope, addressSpace: [10.0.0.0/16], resourceGroupNameRef: {name: shop}}"+more+"}")
	}
	secret := func(name string) string { return "apiVersion: v1\nkind: Secret\nmetadata: {name: " + name + "}\n" }
	reader := object("keyvault", "Secret", "prod-s", "{forProvider: {name: s, keyVaultIdRef: {name: v}, valueSecretRef: {name: login, key: k}}}")
	const atGroup = "4 warning spec.forProvider.resourceGroupNameRef: docs/kustomize.md"
	checkEach(t, map[string]checkCase{
		"a prefix":             {documents(network("prod-net", ""), group("prod-shop")), []string{atGroup}},
		"and a suffix":         {documents(network("prod-net-eu", ""), group("prod-shop-eu")), []string{atGroup}},
		"a generated Secret":   {documents(reader, secret("login-7b5hk4m9tf")), []string{`4 warning spec.forProvider.valueSecretRef: has "login-7b5hk4m9tf"`}},
		"with a prefix too":    {documents(reader, secret("prod-login-7b5hk4m9tf")), []string{"4 warning spec.forProvider.valueSecretRef: nameReference"}},
		"the target is there":  {manifest: documents(network("prod-net", ""), group("prod-shop"), group("shop"))},
		"it is just elsewhere": {manifest: documents(network("net", ""), group("shop-backup"), reader, secret("login-production"))},
		"another namespace":    {manifest: documents(network("prod-net, namespace: a", ""), group("prod-shop, namespace: b"))},
		"a configuration": {
			documents(network("prod-net", ", providerConfigRef: {kind: ProviderConfig, name: team}"), object("", "ProviderConfig", "prod-team", "{credentials: {source: Secret}}")),
			[]string{"4 warning spec.providerConfigRef: prod-team"},
		},
	})
}

func TestCheckWarnsOfTwoObjectsForOneResource(t *testing.T) {
	t.Parallel()
	named := func(name, external string) string {
		return name + ", annotations: {crossplane.io/external-name: " + external + "}"
	}
	group := object("", "ResourceGroup", named("g, labels: {a: b}", "shop"), "{forProvider: {location: westeurope}}")
	network := func(name, inGroup, more string) string {
		return object("network", "VirtualNetwork", name, "{forProvider: {location: westeurope, addressSpace: [10.0.0.0/16], "+inGroup+"}"+more+"}")
	}
	one := func(inGroup string) string { return network("net", inGroup, "") }
	other := func(inGroup, more string) string { return network(named("other", "NET"), inGroup, more) }
	database := func(name, server string) string {
		return object("dbforpostgresql", "FlexibleServerDatabase", named(name, "orders"), "{forProvider: {serverIdRef: {name: "+server+"}}}")
	}
	config := func(name, subscription string) string {
		return object("", "ClusterProviderConfig", name, "{subscriptionID: "+subscription+", credentials: {source: Secret}}")
	}
	const (
		literal = "resourceGroupName: SHOP"
		byOther = ", providerConfigRef: {kind: ClusterProviderConfig, name: other}"
		someID  = "11111111-1111-4111-8111-111111111111"
	)
	same := []string{"8 warning metadata: the same resource"}
	checkEach(t, map[string]checkCase{
		"a reference and its value":       {documents(one("resourceGroupNameRef: {name: g}"), other(literal, ""), group), same},
		"a selector and a reference":      {documents(one("resourceGroupNameRef: {name: g}"), other("resourceGroupNameSelector: {matchLabels: {a: b}}", ""), group), same},
		"one target that is elsewhere":    {documents(one("resourceGroupNameRef: {name: g}"), other("resourceGroupNameRef: {name: g}", "")), same},
		"whose ID gives parts of the ID":  {documents(database("a", "s"), database("b", "s")), same},
		"two targets":                     {manifest: documents(database("a", "s"), database("b", "t"), one("resourceGroupNameRef: {name: g}"), other("resourceGroupNameRef: {name: h}", ""))},
		"two selectors":                   {manifest: documents(one("resourceGroupNameSelector: {matchLabels: {a: b}}"), other("resourceGroupNameSelector: {matchLabels: {a: c}}", ""))},
		"both scopes":                     {documents(one(literal), strings.Replace(one(literal), ".m.", ".", 1)), same},
		"two configurations":              {manifest: documents(one(literal), other(literal, byOther))},
		"that name one subscription":      {documents(one(literal), other(literal, byOther), config("default", someID), config("other", someID)), same},
		"one variable":                    {documents(one(`resourceGroupName: "${G}"`), other(`resourceGroupName: "${G}"`, "")), same},
		"two variables":                   {manifest: documents(one(`resourceGroupName: "${G}"`), other(`resourceGroupName: "${H}"`, ""))},
		"an observer":                     {manifest: documents(one(literal), other(literal, ", managementPolicies: [Observe]"))},
		"a rendered object that is twice": {strings.Repeat("---\n"+rendered("storage", "Account", "a", "", "{forProvider: {"+soundAccount+"}}"), 2), []string{"14 warning metadata.name: also at"}},
	})
}

func TestCheckFailsIfNothingWasChecked(t *testing.T) {
	t.Parallel()
	for _, input := range []string{"", "---\n# empty\n", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n", object("storage", `"${KIND}"`, "a", "{}")} {
		for _, format := range []string{"text", "json", "github"} {
			newShell(t).piping(input).run(1, "check", "-f", "-", "-o", format).has("nothing was checked").lacks("no findings")
		}
	}
}

func TestCheckAnnotatesAPullRequest(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	file := sh.write("::notice::a,b.yaml", account("logs", `accessTier: "1%0A ##[error]x", enableHttpsTrafficOnly: true`))
	sh.run(1, "check", "-o", "github", "-f", "./"+file).lacks("##[").has(
		"::error file=%3A%3Anotice%3A%3Aa%2Cb.yaml,line=4,title=Account logs::spec.forProvider.accessTier: expected", "1%250A",
		"::warning file=", "Checked 1 object: 1 error, 1 warning.")
	sh.run(1, "check", "-o", "json", "-f", file).lacks("##[")
	if o := sh.run(1, "check", "-f", file).lacks("##[", "\n::"); strings.HasPrefix(o.stdout, "::") {
		t.Errorf("a line is a workflow command: %s", o.stdout)
	}
}
