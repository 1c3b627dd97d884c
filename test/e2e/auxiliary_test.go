package e2e

import (
	"net/http"
	"slices"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/controller/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/testkit/lifecycle"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestAuxiliaryTenants(t *testing.T) {
	kinds := []string{"ResourceGroup", "VirtualNetworkPeering", "PrivateDNSZoneVirtualNetworkLink", "Secret", "PolicyDefinition"}
	e := private(t, sandbox.Options{
		Members:     []string{"network", "keyvault", "authorization"},
		WithoutCRDs: lifecycle.UnusedCRDs(func(kind schema.GroupKind) bool { return slices.Contains(kinds, kind.Kind) }),
	})
	e.run("a peering and a DNS link cross tenants", linksCrossTenants)
	e.run("Resource Manager gets their tokens, and no data plane", onlyResourceManagerGetsAuxiliaryTokens)
	e.run("a tenant that does not know the application is named", func(e *env) {
		config := e.config(tenantConfig, "default", `{auxiliaryTenantIDs: [stranger.example], %s}`, e.fromSecret("azure", e.credentials))
		config.waitCondition(xpv2.TypeReady, providerconfig.ReasonSignInFailed, "stranger.example", "AADSTS700016", "multitenant")
		config.useGroup().waitFailure(failure.CredentialsUnavailable, "spec.auxiliaryTenantIDs")
		e.equal("the calls", len(e.calls()), 0)
	})
}

// partner gives the env's application a service principal in a new tenant, with rights in a subscription there.
func (e *env) partner() (tenant, subscription string) {
	tenant, subscription = uuid.NewString(), uuid.NewString()
	e.colleague(simulator.Principal{ClientID: e.credentials.ClientID, Secret: e.credentials.ClientSecret, OtherTenants: map[string][]string{tenant: {subscription}}})
	return tenant, subscription
}

func linksCrossTenants(e *env) {
	const zone = "$GROUP/providers/Microsoft.Network/privateDnsZones/example.internal"
	tenant, subscription := e.partner()
	theirGroup := "/subscriptions/" + subscription + "/resourceGroups/hub"
	hub := theirGroup + "/providers/Microsoft.Network/virtualNetworks/hub"
	e.put(theirGroup, `location: westeurope`)
	e.put(hub, `{location: westeurope, properties: {addressSpace: {addressPrefixes: [10.1.0.0/16]}}}`)
	e.put(ownNetwork, `{location: westeurope, properties: {addressSpace: {addressPrefixes: [10.0.0.0/16]}}}`)
	e.put(zone, `location: global`)

	config := e.config(tenantConfig, "default", e.fromSecret("azure", e.credentials))
	links := map[string]*object{
		"remoteVirtualNetwork": config.use("VirtualNetworkPeering", "hub", "resourceGroupName: $NAME, virtualNetworkName: $NAME, remoteVirtualNetworkId: "+hub),
		"virtualNetwork":       config.use("PrivateDNSZoneVirtualNetworkLink", "hub", "privateDnsZoneId: "+zone+", virtualNetworkId: "+hub),
	}
	for _, link := range links {
		link.waitFailure(failure.AzureRefused, "403 LinkedAuthorizationFailed", subscription, "spec.auxiliaryTenantIDs")
	}
	config.patch(`spec: {auxiliaryTenantIDs: [%s]}`, tenant)
	var ids []string
	for property, link := range links {
		ids = append(ids, link.waitReady().id())
		e.equal("the linked network", e.azure(link.id(), "properties."+property+".id"), hub)
	}
	links["remoteVirtualNetwork"].edit(`allowForwardedTraffic: true`).waitReady().waitField("status.atProvider.allowForwardedTraffic", true)

	// A poll's requests are our own, and not azurerm's.
	before := len(e.calls())
	e.quiet(ids...)
	// azurerm would watch a deleted DNS link for two minutes.
	peering := links["remoteVirtualNetwork"].id()
	links["remoteVirtualNetwork"].delete().waitGone()
	for _, c := range e.calls()[before:] {
		e.equal("whether "+c.String()+" has auxiliary tokens", c.Auxiliary, true)
	}
	e.equal("whether the peering is left", e.inAzure(peering), false)
}

func onlyResourceManagerGetsAuxiliaryTokens(e *env) {
	tenant, _ := e.partner()
	config := e.config(clusterConfig, "$NAME-linked", `{auxiliaryTenantIDs: [%s], metadataHost: %q, %s}`, tenant, e.Azure.Host(), e.fromSecret("azure", e.credentials))
	// Its client is one of autorest's. It exists already, as azurerm would watch a new one for 90 seconds.
	e.put("$SUBSCRIPTION/providers/Microsoft.Authorization/policyDefinitions/rule", `properties: {displayName: rule, mode: All, policyType: Custom}`)
	config.use("PolicyDefinition", "rule", "displayName: rule, mode: All, policyType: Custom").waitReady()
	e.put(ownVault, `{location: westeurope, properties: {tenantId: %s, sku: {family: A, name: standard}}}`, e.credentials.TenantID)
	e.setSecret("input", "value", "hidden")
	e.apply(`{apiVersion: keyvault.azure.m.upbound.io/v1beta1, kind: Secret, metadata: {name: item}, spec: {providerConfigRef: {kind: ClusterProviderConfig, name: $NAME-linked},
		forProvider: {name: item, keyVaultId: %s, valueSecretRef: {name: input, key: value}}}}`, ownVault).waitReady()
	for _, c := range e.calls() {
		e.equal("whether "+c.String()+" to "+c.Host+" has auxiliary tokens", c.Auxiliary, c.Host == e.Azure.Host())
	}
	e.equal("the writes of the item", len(e.callsTo(http.MethodPut, "/secrets/item")), 1)
}
