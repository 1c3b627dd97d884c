//go:build linux

package crossplane_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// The values that docs/tenants.md has in place of a reader's own.
const (
	guideRegistry     = "registry.example.com/acme"
	guideSubscription = "00000000-0000-0000-0000-000000000000"
	guideTenant       = "11111111-1111-1111-1111-111111111111"
)

var guideClients = map[string]string{
	"platform": "22222222-2222-2222-2222-222222222222", "shop": "33333333-3333-3333-3333-333333333333", "billing": "44444444-4444-4444-4444-444444444444",
}

// TestTenants follows docs/tenants.md, whose manifests it reads. It runs before the
// parallel tests, as a fourth control plane would not fit a runner's memory.
func TestTenants(t *testing.T) {
	c := startCrossplane(t, "accounts.storage.azure.m.upbound.io")
	first, next := c.release("acme", "v1.0.0"), c.release("acme", "v1.1.0")
	publish(t, first, family.Root, "storage")
	g := readGuide(t, first.Registry)
	g.trust(t, c)
	admin, shop := c.Client, c.clientOf(t, "shop")
	var account *object

	step(t, "the platform signs in as the one account of all packages", func(t *testing.T) {
		g.apply(t, admin, "One account for the providers")
		c.awaitPackage(t, familyProvider, first, family.Root)
		c.awaitPackage(t, storageProvider, first, "storage")
		c.wantProviders(t, familyProvider, storageProvider)
		c.wantCreatedBy(t, g.apply(t, admin, "The platform's configuration"), "platform")
	})

	step(t, "a team makes the grant, and signs in as its own account", func(t *testing.T) {
		g.apply(t, admin, "Admit a team")
		account = g.apply(t, shop, "The team signs in")
		c.wantCreatedBy(t, account, "shop")
		c.awaitCondition(t, named("azure.m.upbound.io/v1beta1", "ProviderConfig", "shop", "azure"), xpv2.TypeReady, "Available")
		eventually(t, "the team reads its connection Secret", func() error {
			return shop.Get(t.Context(), client.ObjectKeyFromObject(account), &corev1.Secret{})
		})
	})

	step(t, "neither the team nor the providers may do more", func(t *testing.T) {
		const providers = "system:serviceaccount:" + system + ":provider-azure"
		token := func(namespace, name string) authorizationv1.ResourceAttributes {
			return authorizationv1.ResourceAttributes{Verb: "create", Resource: "serviceaccounts", Subresource: "token", Namespace: namespace, Name: name}
		}
		for user, denied := range map[string][]authorizationv1.ResourceAttributes{
			providers: {token("shop", "default"), token("platform", "azure")},
			"shop": {
				token(system, "provider-azure"),
				{Verb: "patch", Group: "azure.m.upbound.io", Resource: "clusterproviderconfigs"},
				{Verb: "create", Group: "storage.azure.upbound.io", Resource: "accounts"},
				{Verb: "create", Group: "storage.azure.m.upbound.io", Resource: "accounts", Namespace: "platform"},
				{Verb: "get", Resource: "secrets", Namespace: "platform"},
			},
		} {
			for _, request := range denied {
				review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, Groups: []string{user}, ResourceAttributes: &request}}
				if must(t, admin.Create(t.Context(), review)); review.Status.Allowed {
					t.Errorf("%s may do %+v", user, request)
				}
			}
		}
		c.awaitCondition(t, c.apply(t, teamGroup, "shop", "borrowed", "default"), xpv2.TypeSynced, string(failure.NotAllowed), "allowedNamespaces")

		// The audience that the providers ask for opens nothing in the cluster.
		exchangeable, err := c.exchangeToken(t.Context(), "shop", "azure")
		must(t, err)
		review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: exchangeable}}
		if must(t, admin.Create(t.Context(), review)); review.Status.Authenticated {
			t.Error("the API server takes a token that is meant for Entra")
		}
	})

	step(t, "a configuration that the platform keeps serves one team in its scopes", func(t *testing.T) {
		g.apply(t, admin, "A configuration that the platform keeps")
		c.apply(t, "{apiVersion: v1, kind: Namespace, metadata: {name: billing-test}}")
		c.wantCreatedBy(t, c.apply(t, teamGroup, "billing-test", "billing", "billing"), "billing")
		c.awaitCondition(t, c.apply(t, teamGroup, "billing-test", "other", "billing"), xpv2.TypeSynced, string(failure.NotAllowed), "allowedScopes")
		c.awaitCondition(t, c.apply(t, teamGroup, "shop", "billing", "billing"), xpv2.TypeSynced, string(failure.NotAllowed), "allowedNamespaces")
	})

	step(t, "an upgrade leaves the account alone, and needs no new grant", func(t *testing.T) {
		providers := named("v1", "ServiceAccount", system, "provider-azure")
		publish(t, next, family.Root, "storage")
		c.move(t, familyProvider, next, family.Root)
		c.move(t, storageProvider, next, "storage")
		c.remove(t, account)
		if _, found := c.azure.Get(text(account, "status.atProvider.id")); found {
			t.Error("Azure still has the team's storage account")
		}
		if must(t, c.refresh(t, providers)); len(providers.GetOwnerReferences()) > 0 || len(providers.GetManagedFields()) != 1 {
			t.Errorf("the account has the owners %v, and %d writers", providers.GetOwnerReferences(), len(providers.GetManagedFields()))
		}
	})

	for heading := range g.manifests {
		t.Errorf("the manifest under %q was not applied", heading)
	}
}

// teamGroup takes a namespace, a name and a ClusterProviderConfig.
const teamGroup = `
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata: {namespace: %s, name: %s}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: %s}
  forProvider: {location: westeurope}`

// A guide is docs/tenants.md.
type guide struct {
	text string
	// manifests has the YAML that is yet to be applied, by its heading.
	manifests map[string]string
}

var (
	yamlBlock    = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	trustCommand = regexp.MustCompile(`(?m)^trust (\S+) (\S+)$`)
	audienceFlag = regexp.MustCompile(`--audiences (\S+)`)
)

func readGuide(t *testing.T, registry string) guide {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(repository, "docs", "tenants.md"))
	must(t, err)
	g := guide{text: strings.ReplaceAll(string(page), guideRegistry, registry), manifests: map[string]string{}}
	for section := range strings.SplitSeq(g.text, "\n## ") {
		heading, _, _ := strings.Cut(section, "\n")
		for _, block := range yamlBlock.FindAllStringSubmatch(section, -1) {
			g.manifests[heading] += "---\n" + block[1]
		}
	}
	return g
}

// trust does in the simulator what the guide's az commands do.
func (g guide) trust(t *testing.T, c *controlPlane) {
	t.Helper()
	issuer, err := c.Issuer(t.Context())
	must(t, err)
	for _, command := range trustCommand.FindAllStringSubmatch(g.text, -1) {
		c.azure.AddPrincipal(simulator.Principal{
			TenantID: guideTenant, ClientID: guideClients[command[1]], Subscriptions: []string{guideSubscription},
			FederatedCredentials: []simulator.FederatedCredential{{Issuer: issuer, Subject: command[2], Audience: audienceFlag.FindStringSubmatch(g.text)[1]}},
		})
	}
}

// apply applies the manifest under a heading as soon as it may, and returns its last object.
func (g guide) apply(t *testing.T, as client.Client, heading string) *object {
	t.Helper()
	parsed, err := manifest.Parse(heading, strings.NewReader(g.manifests[heading]))
	must(t, err)
	objects := manifest.Unstructured(parsed)
	if len(objects) == 0 {
		t.Fatalf("the guide has no manifest under %q", heading)
	}
	delete(g.manifests, heading)
	eventually(t, "the manifest under "+heading+" applies", func() error { return sandbox.Apply(t.Context(), as, objects...) })
	return objects[len(objects)-1]
}

// clientOf returns the client of a member of a group.
func (c *controlPlane) clientOf(t *testing.T, group string) client.Client {
	t.Helper()
	config := rest.CopyConfig(c.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: "member", Groups: []string{group}}
	kube, err := client.New(config, client.Options{Scheme: c.Client.Scheme()})
	must(t, err)
	return kube
}

// wantCreatedBy waits until an object is Ready, and fails unless one of the guide's identities has created its resource.
func (c *controlPlane) wantCreatedBy(t *testing.T, o *object, identity string) {
	t.Helper()
	c.awaitReady(t, o)
	id := text(o, "status.atProvider.id")
	writes := c.azure.CallsWhere(func(call simulator.Call) bool { return call.IsWrite() && strings.EqualFold(call.Path, id) })
	if len(writes) == 0 || slices.ContainsFunc(writes, func(call simulator.Call) bool { return call.Principal != guideClients[identity] }) {
		t.Errorf("%s was not written by %s alone: %#v", id, identity, writes)
	}
}

// awaitCondition waits until a condition has a reason, and a message with every part.
func (c *controlPlane) awaitCondition(t *testing.T, o *object, conditionType xpv2.ConditionType, reason string, parts ...string) {
	t.Helper()
	eventually(t, o.GetName()+" has the reason "+reason, func() error {
		err := c.refresh(t, o)
		got := condition(o, conditionType)
		if err == nil && (string(got.Reason) != reason || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got.Message, part) })) {
			err = fmt.Errorf("it has %s: %s", got.Reason, got.Message)
		}
		return err
	})
}

// exchangeToken returns a ServiceAccount's token for Entra.
func (c *controlPlane) exchangeToken(ctx context.Context, namespace, name string) (string, error) {
	account := &corev1.ServiceAccount{}
	account.Namespace, account.Name = namespace, name
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{Audiences: []string{"api://AzureADTokenExchange"}}}
	err := c.Client.SubResource("token").Create(ctx, account, request)
	return request.Status.Token, err
}

// workloadIdentity plays Azure's webhook: it gives a pod with the label a token file, and returns its variables.
func (c *controlPlane) workloadIdentity(ctx context.Context, pod corev1.PodTemplateSpec) ([]string, error) {
	if pod.Labels["azure.workload.identity/use"] != "true" {
		return nil, nil
	}
	account := &corev1.ServiceAccount{}
	if err := c.Client.Get(ctx, client.ObjectKey{Namespace: system, Name: pod.Spec.ServiceAccountName}, account); err != nil {
		return nil, err
	}
	token, err := c.exchangeToken(ctx, system, account.Name)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(c.Dir, "tokens-")
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, "azure-identity-token")
	return []string{
		"AZURE_CLIENT_ID=" + account.Annotations["azure.workload.identity/client-id"],
		"AZURE_FEDERATED_TOKEN_FILE=" + file, "AZURE_AUTHORITY_HOST=https://login.microsoftonline.com/",
	}, os.WriteFile(file, []byte(token), 0o600)
}
