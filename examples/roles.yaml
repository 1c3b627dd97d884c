# A custom role, granted on a resource group, and a second group with a lock.
# azurerm waits over three minutes whenever it deletes a role definition.
#
# On Azure, replace the subscription and the principal.
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: support
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {team: support}"
spec:
  forProvider:
    location: westeurope
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleDefinition
metadata:
  name: cluster-starter
  namespace: default
spec:
  forProvider:
    name: Cluster starter
    description: Starts and stops AKS clusters.
    scope: /subscriptions/50b50000-0000-4000-8000-000000000001
    assignableScopes:
      - /subscriptions/50b50000-0000-4000-8000-000000000001
    permissions:
      - actions:
          - Microsoft.ContainerService/managedClusters/read
          - Microsoft.ContainerService/managedClusters/start/action
          - Microsoft.ContainerService/managedClusters/stop/action
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleAssignment
metadata:
  name: support-starts-clusters
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "description: For the weekend rota."
spec:
  forProvider:
    scope: /subscriptions/50b50000-0000-4000-8000-000000000001/resourceGroups/support
    roleDefinitionIdRef:
      name: cluster-starter
    principalId: 0b1ec700-0000-4000-8000-000000000002
    principalType: Group
---
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: archive
  namespace: default
spec:
  forProvider:
    location: westeurope
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: ManagementLock
metadata:
  name: keep-archive
  namespace: default
spec:
  forProvider:
    name: keep-archive
    scopeRef:
      name: archive
    lockLevel: CanNotDelete
    notes: Holds the only copy.
