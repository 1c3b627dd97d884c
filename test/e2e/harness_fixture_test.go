package e2e

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// The IDs of the fixtures' resources.
const (
	ownGroup     = "$GROUP-own"
	ownAccount   = "$GROUP/providers/Microsoft.Storage/storageAccounts/$NAME"
	ownContainer = ownAccount + "/blobServices/default/containers/$NAME"
	ownCluster   = "$GROUP/providers/Microsoft.ContainerService/managedClusters/$NAME"
	ownPool      = ownCluster + "/agentPools/$NAME"
	ownBinding   = ownCluster + "/trustedAccessRoleBindings/$NAME"
)

const (
	readerRoleID   = "$SUBSCRIPTION/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"
	somePrincipal  = "0b1ec700-0000-4000-8000-000000000001"
	ownBackupVault = "$GROUP/providers/Microsoft.DataProtection/backupVaults/backups"
	backupOperator = "Microsoft.DataProtection/backupVaults/backup-operator"
)

// A fixture is a managed resource to apply. Its methods return a changed copy.
type fixture struct {
	kind, name, forProvider string
	scope                   scope
	// layers are YAML, laid over the manifest in turn.
	layers []string
}

func newFixture(kind, name, forProvider string) fixture {
	return fixture{kind: kind, name: name, forProvider: forProvider, scope: namespaced}
}

// These hold no more than a create needs, and name no parent but the group $NAME.
var (
	aGroup     = newFixture("ResourceGroup", "$NAME-own", `location: westeurope`)
	anAccount  = newFixture("Account", "$NAME", `resourceGroupName: $NAME, location: westeurope, accountTier: Standard, accountReplicationType: LRS`)
	aContainer = newFixture("Container", "$NAME", ``)
	aCluster   = newFixture("KubernetesCluster", "$NAME", `resourceGroupName: $NAME, location: westeurope, dnsPrefix: apps,
		identity: {type: SystemAssigned}, defaultNodePool: {name: system, vmSize: Standard_D2s_v5, nodeCount: 1}`)
	aPool        = newFixture("KubernetesClusterNodePool", "$NAME", `vmSize: Standard_D2s_v5`)
	aBinding     = newFixture("TrustedAccessRoleBinding", "$NAME", `sourceResourceId: `+ownBackupVault+`, roles: [`+backupOperator+`]`)
	anAssignment = newFixture("RoleAssignment", "$NAME", `scope: $GROUP, roleDefinitionName: Reader, principalId: `+somePrincipal)
	aRole        = newFixture("RoleDefinition", "$NAME", `name: $NAME, scope: $SUBSCRIPTION, permissions: [{actions: ["*/read"]}]`)
)

// and adds members of the manifest.
func (f fixture) and(members string) fixture {
	f.layers = append(slices.Clip(f.layers), "{"+members+"}")
	return f
}

// spec adds members of spec.
func (f fixture) spec(members string) fixture { return f.and("spec: {" + members + "}") }

// with adds members of spec.forProvider.
func (f fixture) with(members string) fixture { return f.spec("forProvider: {" + members + "}") }

// only replaces the fixture's own members of spec.forProvider.
func (f fixture) only(members string) fixture {
	f.forProvider = members
	return f
}

func (f fixture) annotated(members string) fixture {
	return f.and("metadata: {annotations: {" + members + "}}")
}

func (f fixture) externalName(name string) fixture {
	return f.annotated(`crossplane.io/external-name: "` + name + `"`)
}

func (f fixture) policies(actions string) fixture {
	return f.spec("managementPolicies: [" + actions + "]")
}

// connected asks for the connection Secret "connection" in the env's namespace.
// It must follow in.
func (f fixture) connected() fixture {
	if f.scope == namespaced {
		return f.spec(`writeConnectionSecretToRef: {name: connection}`)
	}
	return f.spec(`writeConnectionSecretToRef: {namespace: $NAME, name: connection}`)
}

func (f fixture) named(name string) fixture {
	f.name = name
	return f
}

func (f fixture) in(s scope) fixture {
	f.scope = s
	return f
}

// create applies a fixture.
func (e *env) create(f fixture) *object {
	e.t.Helper()
	tree := e.parse(`{kind: %s, metadata: {name: %s}, spec: {forProvider: {%s}}}`, f.kind, f.name, f.forProvider)
	for _, layer := range f.layers {
		tree = values.Overlay(tree, e.parse("%s", layer))
	}
	dropNulls(tree)
	return e.applyTree(f.scope, tree)
}

// dropNulls lets a layer remove a member.
func dropNulls(tree map[string]any) {
	for name, v := range tree {
		if inner, ok := v.(map[string]any); ok {
			dropNulls(inner)
		} else if v == nil {
			delete(tree, name)
		}
	}
}

// putAccount makes ownAccount as someone else would.
func (e *env) putAccount() {
	e.t.Helper()
	e.put(ownAccount, `{location: westeurope, kind: StorageV2, sku: {name: Standard_LRS}}`)
}

// putCluster makes ownCluster as someone else would.
func (e *env) putCluster() {
	e.t.Helper()
	e.put(ownCluster, `{location: westeurope, identity: {type: SystemAssigned},
		properties: {dnsPrefix: apps, kubernetesVersion: 1.33.9, agentPoolProfiles: [{name: system, mode: System, count: 1}]}}`)
}
