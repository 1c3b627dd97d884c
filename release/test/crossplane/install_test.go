//go:build linux

package crossplane_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerazure/provider-azure/internal/model/family"
)

const (
	functionName = "function-resources"

	storageProvider       = "provider-azure-storage"
	authorizationProvider = "provider-azure-authorization"
	clusterProvider       = "provider-azure-containerservice"
	// Crossplane names a dependency after its organisation and package.
	familyProvider = "acme-provider-family-azure"
)

// TestInstallAndUpgrade follows docs/install.md on one control plane.
func TestInstallAndUpgrade(t *testing.T) {
	t.Parallel()
	c := startCrossplane(t)
	first, next := c.release("acme", "v1.0.0"), c.release("acme", "v1.1.0")
	publish(t, first, family.Root, "storage", "authorization", "containerservice")
	c.apply(t, eagerRuntime)
	var group, account, container, cluster, binding, legacy *object

	step(t, "storage alone pulls in the family package and nothing else", func(t *testing.T) {
		c.activate(t, "accounts", "accounts.storage.azure.m.upbound.io")
		c.install(t, storageProvider, first, "storage", "eager")
		c.awaitPackage(t, familyProvider, first, family.Root)
		c.wantProviders(t, familyProvider, storageProvider)
		for _, definition := range c.list(t, "apiextensions.crossplane.io/v1alpha1", "ManagedResourceDefinition") {
			if owner, _, _ := family.ParseGroup(text(&definition, "spec.group")); owner != family.Root && owner != "storage" {
				t.Errorf("%s is defined", definition.GetName())
			}
		}
		for name, crd := range c.azureCRDs(t) {
			if owner, _, _ := family.ParseGroup(crd.Spec.Group); owner != family.Root && name != "accounts.storage.azure.m.upbound.io" {
				t.Errorf("the CRD %s exists", name)
			}
		}
	})

	step(t, "an Account becomes Ready with the rights that Crossplane granted", func(t *testing.T) {
		c.configure(t)
		group = c.apply(t, `
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata: {name: platform, namespace: default}
spec: {forProvider: {location: westeurope}}`)
		account = c.apply(t, `
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Account
metadata: {name: platformlogs, namespace: default}
spec:
  writeConnectionSecretToRef: {name: platformlogs}
  forProvider:
    resourceGroupNameRef: {name: platform}
    location: westeurope
    accountTier: Standard
    accountReplicationType: LRS`)
		c.awaitReady(t, group, account)
		c.wantInAzure(t, account)
		eventually(t, "the connection Secret exists", func() error { return c.refresh(t, named("v1", "Secret", "default", "platformlogs")) })

		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User:               "system:serviceaccount:" + system + ":" + c.pod(storageProvider).template.Spec.ServiceAccountName,
			ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "list", Resource: "pods"},
		}}
		if must(t, c.Client.Create(t.Context(), review)); review.Status.Allowed {
			t.Error("the provider may list pods, so its rights prove nothing")
		}
	})

	step(t, "a kind that is activated later is picked up with no restart", func(t *testing.T) {
		pid := c.pod(storageProvider).PID()
		c.activate(t, "containers", "containers.storage.azure.m.upbound.io")
		container = c.apply(t, `
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Container
metadata: {name: audit, namespace: default}
spec: {forProvider: {storageAccountId: %q}}`, text(account, "status.atProvider.id"))
		c.awaitReady(t, container)
		if c.pod(storageProvider).PID() != pid {
			t.Error("the provider restarted")
		}
	})

	step(t, "a binding names the missing package, and resolves once that is installed", func(t *testing.T) {
		c.activate(t, "grants", "*.authorization.azure.m.upbound.io", "kubernetesclusters.containerservice.azure.m.upbound.io")
		c.install(t, authorizationProvider, first, "authorization", "default")
		pid := c.pod(authorizationProvider).PID()
		binding = c.apply(t, `
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: TrustedAccessRoleBinding
metadata: {name: training, namespace: default}
spec:
  forProvider:
    kubernetesClusterIdRef: {name: apps}
    roles: [Microsoft.MachineLearningServices/workspaces/mlworkload]
    sourceResourceId: %s/providers/Microsoft.MachineLearningServices/workspaces/training`, text(group, "status.atProvider.id"))
		eventually(t, "the binding names the missing package", func() error {
			if err := c.hasConditions(t, binding, xpv2.TypeSynced); !strings.Contains(fmt.Sprint(err), clusterProvider) {
				return fmt.Errorf("its state is: %w", err)
			}
			return nil
		})

		c.install(t, clusterProvider, first, "containerservice", "default")
		cluster = c.apply(t, `
apiVersion: containerservice.azure.m.upbound.io/v1beta1
kind: KubernetesCluster
metadata: {name: apps, namespace: default}
spec:
  forProvider:
    resourceGroupNameRef: {name: platform}
    location: westeurope
    dnsPrefix: apps
    identity: {type: SystemAssigned}
    defaultNodePool: {name: system, nodeCount: 1, vmSize: Standard_D2s_v5}`)
		c.awaitReady(t, cluster, binding)
		c.wantInAzure(t, binding)
		if c.pod(authorizationProvider).PID() != pid {
			t.Error("the provider restarted")
		}
		c.wantProviders(t, familyProvider, storageProvider, authorizationProvider, clusterProvider)
	})

	step(t, "every version of an Account is served through Crossplane's webhook set-up", func(t *testing.T) {
		c.activate(t, "legacy", "accounts.storage.azure.upbound.io")
		legacy = c.apply(t, legacyAccount, "platform")
		c.awaitReady(t, legacy)
		c.wantBothVersions(t, legacy)
	})

	step(t, "an upgrade and the way back write nothing to Azure", func(t *testing.T) {
		publish(t, next, family.Root, "storage", "authorization", "containerservice")
		c.awaitPolls(t, account)
		c.azure.ResetCalls()
		order := []struct{ provider, member string }{
			{familyProvider, family.Root}, {storageProvider, "storage"}, {authorizationProvider, "authorization"}, {clusterProvider, "containerservice"},
		}
		for _, p := range order {
			c.move(t, p.provider, next, p.member)
		}
		c.reconcile(t, group, account, container, cluster, binding, legacy)
		c.awaitPolls(t, account)
		for _, p := range slices.Backward(order) {
			c.move(t, p.provider, first, p.member)
		}
		c.reconcile(t, group, account, container, cluster, binding, legacy)
		c.awaitPolls(t, account)
		c.awaitPolls(t, container)
		c.awaitReady(t, group, account, container)
		c.wantProviders(t, familyProvider, storageProvider, authorizationProvider, clusterProvider)
		c.wantNoWrites(t)
	})

	step(t, "a Composition of these kinds reaches Ready", func(t *testing.T) {
		push(t, first, functionName, filepath.Join(tools, "function"),
			fmt.Appendf(nil, "apiVersion: meta.pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: %s}\n", functionName))
		function := c.apply(t, "{apiVersion: pkg.crossplane.io/v1, kind: Function, metadata: {name: %s}, spec: {package: '%s/%[1]s:%[3]s'}}",
			functionName, first.Registry, first.Version)
		eventually(t, "the function is healthy", func() error { return c.hasConditions(t, function, "Healthy") })
		c.apply(t, composition, functionName)
		c.awaitReady(t, c.apply(t, "{apiVersion: example.org/v1, kind: Archive, metadata: {name: archive, namespace: default}, spec: {}}"))
		composed := named(account.GetAPIVersion(), "Account", "default", "composedarchive")
		c.awaitReady(t, composed)
		c.wantInAzure(t, composed)
	})

	step(t, "objects, a service and a configuration are removed with the same rights", func(t *testing.T) {
		c.remove(t, binding)
		if _, found := c.azure.Get(text(binding, "status.atProvider.id")); found {
			t.Error("Azure still has the binding")
		}
		c.remove(t, provider(authorizationProvider))
		c.awaitNoCRDs(t, "authorization")

		config := named("azure.upbound.io/v1beta1", "ProviderConfig", "", "default")
		must(t, c.Client.Delete(t.Context(), config))
		eventually(t, "the configuration waits for its user", func() error { return c.hasConditions(t, config, "Terminating") })
		c.remove(t, legacy)
		c.awaitGone(t, config)
		c.wantProviders(t, familyProvider, storageProvider, clusterProvider)
		c.awaitPolls(t, account)
	})

	step(t, "an Application becomes Ready through the family's configuration, on the plugin of its image", func(t *testing.T) {
		skipWithoutEntra(t)
		publish(t, first, family.Entra)
		c.activate(t, "applications", "applications.applications.azuread.m.upbound.io")
		c.install(t, family.Package(family.Entra), first, family.Entra, "default")
		application := c.apply(t, `
apiVersion: applications.azuread.m.upbound.io/v1beta1
kind: Application
metadata: {name: deployer, namespace: default}
spec: {forProvider: {displayName: Deployer}}`)
		c.awaitReady(t, application)
		if !slices.ContainsFunc(c.list(t, "azure.m.upbound.io/v1beta1", "ProviderConfigUsage"), func(usage object) bool {
			return metav1.IsControlledBy(&usage, application)
		}) {
			t.Error("the family's configuration has no record of this user")
		}
	})

	step(t, "objects that go with their CRD leave their resources, under the family's rights too", func(t *testing.T) {
		c.azure.ResetCalls()
		// The family's providers are still running, and may do all that they ever could.
		for _, name := range []string{"containers.storage.azure.m.upbound.io", "resourcegroups.azure.m.upbound.io"} {
			must(t, c.Client.Delete(t.Context(), named("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", name)))
		}
		c.awaitGone(t, container)
		c.awaitGone(t, group)
		c.wantInAzure(t, container)
		c.wantInAzure(t, group)
		c.wantNoWrites(t)
	})

	step(t, "removing a package deletes nothing in Azure", func(t *testing.T) {
		pod := c.pod(storageProvider)
		c.remove(t, provider(storageProvider))
		// Its pod and its rights go at the same time as its CRDs, so its objects may stay.
		eventually(t, "the account is deleted, and its provider has stopped", func() error {
			if err := c.refresh(t, account); err == nil && account.GetDeletionTimestamp() == nil {
				return errors.New("the account is not deleted")
			}
			if pod.Running() {
				return errors.New("the provider runs")
			}
			return nil
		})
		c.wantInAzure(t, account)
		c.wantNoWrites(t)
	})
}

func (c *controlPlane) activate(t *testing.T, name string, patterns ...string) {
	t.Helper()
	c.apply(t, `
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata: {name: %s}
spec: {activate: ['%s']}`, name, strings.Join(patterns, "', '"))
}

// legacyAccount is in the oldest version, which wraps each nested object in a list.
const legacyAccount = `
apiVersion: storage.azure.upbound.io/v1beta1
kind: Account
metadata: {name: legacylogs}
spec:
  forProvider:
    resourceGroupName: %s
    location: westeurope
    accountTier: Standard
    accountReplicationType: LRS
    networkRules: [{defaultAction: Deny, ipRules: [203.0.113.0/24]}]`

func (c *controlPlane) wantBothVersions(t *testing.T, account *object) {
	t.Helper()
	for version, path := range map[string]string{"v1beta1": "networkRules[0].defaultAction", "v1beta2": "networkRules.defaultAction"} {
		view := named("storage.azure.upbound.io/"+version, "Account", "", account.GetName())
		eventually(t, version+" is served", func() error { return c.refresh(t, view) })
		for _, part := range []string{"spec.forProvider.", "status.atProvider."} {
			if got := text(view, part+path); got != "Deny" {
				t.Errorf("%s of %s is %q, want Deny", part+path, version, got)
			}
		}
	}
}

const composition = `
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: archives.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: Archive, plural: archives}
  versions:
    - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: archive}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Archive}
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: {name: %s}
      input:
        apiVersion: example.org/v1
        kind: Resources
        resources:
          group:
            apiVersion: azure.m.upbound.io/v1beta1
            kind: ResourceGroup
            spec: {forProvider: {location: northeurope}}
          account:
            apiVersion: storage.azure.m.upbound.io/v1beta1
            kind: Account
            metadata: {name: composedarchive}
            spec:
              forProvider:
                resourceGroupNameSelector: {matchControllerRef: true}
                location: northeurope
                accountTier: Standard
                accountReplicationType: GRS`
