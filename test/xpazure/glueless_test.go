package xpazure

import (
	"strings"
	"testing"
)

func TestCheckTakesThePlatformsReferences(t *testing.T) {
	t.Parallel()
	const place = "location: northeurope, resourceGroupNameRef: {name: g}"
	sh := newShell(t)
	report := decode[checkReport](sh.piping(documents(
		object("containerservice", "KubernetesCluster", "k", `{forProvider: {`+place+`, dnsPrefix: k, defaultNodePool: {name: a, vmSize: b},
  identity: {type: UserAssigned, identityIdsRefs: [{name: plane}]}, azureActiveDirectoryRoleBasedAccessControl: {azureRbacEnabled: true},
  kubeletIdentity: {clientIdRef: {name: nodes}, objectIdRef: {name: nodes}, userAssignedIdentityIdRef: {name: nodes}},
  networkProfile: {networkPlugin: azure, loadBalancerProfile: {outboundIpAddressIdsSelector: {matchLabels: {use: out}}}}}}`),
		object("dbforpostgresql", "FlexibleServerActiveDirectoryAdministrator", "ops",
			`{forProvider: {resourceGroupName: g, serverNameRef: {name: s}, objectIdRef: {kind: Group, name: ops}, principalName: ops, principalType: Group}}`),
		object("keyvault", "Vault", "keys", `{forProvider: {`+place+`, skuName: premium, accessPolicy: [{objectIdRef: {name: shop}}],
  networkAcls: {bypass: None, defaultAction: Deny, virtualNetworkSubnetIdsRefs: [{name: a}, {name: b}]}}}`),
		object("keyvault", "AccessPolicy", "shop", `{forProvider: {keyVaultIdRef: {name: keys}, objectIdSelector: {matchLabels: {app: shop}}, keyPermissions: [Get]}}`),
		object("network", "PrivateDNSARecord", "files", `{forProvider: {privateDnsZoneIdRef: {name: z}, ttl: 60,
  recordsRefs: [{kind: NetworkInterface, name: files, fieldPath: status.atProvider.privateIpAddress}]}}`),
		object("network", "Subnet", "apps", `{forProvider: {resourceGroupName: g, virtualNetworkName: main, addressPrefixes: [10.0.0.0/24],
  networkSecurityGroupIdRef: {name: apps}, routeTableIdRef: {name: apps}}}`),
	)).run(0, "check", "-o", "json", "-f", "-"))
	equal(t, "the objects", report.Checked, 6)
	equal(t, "the findings", len(report.Findings), 0)

	sh.piping(documents(
		object("keyvault", "AccessPolicy", "nobody", `{forProvider: {keyVaultIdRef: {name: keys}}}`),
		account("open", "networkRules: {defaultAction: Deny, privateLinkAccess: [{endpointResourceIdRef: {name: search}}]}"),
	)).run(1, "check", "-f", "-").has("objectId", "endpointResourceIdRef.kind").lacks("tenantId")
}

func TestPlanShowsTheConfigurationsTenant(t *testing.T) {
	const (
		vault   = "$GROUP/providers/Microsoft.KeyVault/vaults/$NAME"
		foreign = "7e4a0000-0000-4000-8000-00000000000f"
	)
	s := newSite(t)
	manifest := func(policies string) string {
		return `{apiVersion: keyvault.azure.m.upbound.io/v1beta1, kind: Vault, metadata: {name: $NAME, annotations: {crossplane.io/external-name: $NAME}},
  spec: {$CONFIG, forProvider: {resourceGroupName: $NAME, location: westeurope, skuName: standard` + policies + `}}}`
	}
	shows := func(status int, manifest, part string) {
		t.Helper()
		if changes := strings.Join(s.plan(status, manifest).changes(), "\n"); !strings.Contains(changes, part) || strings.Contains(changes, foreign) {
			t.Errorf("want %q, and no other tenant, in:\n%s", part, changes)
		}
	}
	s.put("$GROUP", "location: westeurope")
	shows(2, manifest(""), `Vault tenantId: null -> "`+s.credentials.TenantID)
	s.put(vault, `{location: westeurope, properties: {tenantId: `+foreign+`, sku: {family: A, name: standard}, softDeleteRetentionInDays: 90}}`)
	equal(t, "the changes of a vault in another tenant", len(s.plan(0, manifest("")).changes()), 0)
	shows(2, manifest(", accessPolicy: [{objectId: 0b1ec700-0000-4000-8000-000000000001}]"), s.credentials.TenantID)
}

func TestAnImportGivesASubnetsGroupToOneObject(t *testing.T) {
	const (
		group   = "$GROUP/providers/Microsoft.Network/networkSecurityGroups/apps"
		network = "$GROUP/providers/Microsoft.Network/virtualNetworks/main"
	)
	s := newSite(t)
	s.put("$GROUP", "location: westeurope")
	s.put(group, "location: westeurope")
	s.put(network, `{location: westeurope, properties: {addressSpace: {addressPrefixes: [10.0.0.0/16]},
	  subnets: [{name: apps, properties: {addressPrefix: 10.0.1.0/24, networkSecurityGroup: {id: `+group+`}}}]}}`)
	for _, ids := range [][]string{{"$GROUP"}, {group, network + "/subnets/apps"}} {
		imported := s.xpazure(0, "", append([]string{"import", "--provider-config", s.name, "--manage"}, ids...)...)
		equal(t, "the references to the group in\n"+imported.stdout, strings.Count(imported.stdout, "networkSecurityGroupIdRef"), 1)
		s.plan(0, imported.stdout)
	}
}
