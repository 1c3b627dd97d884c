# A storage account, an AKS cluster and their grants. `make demo` applies this.
#
# On Azure, choose an account name of your own, and replace the backup vault,
# which stands for an existing one.
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: demo
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {stage: live}"
spec:
  forProvider:
    location: westeurope
    tags:
      stage: trial
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Account
metadata:
  name: demobackups
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "accessTier: Cool"
spec:
  forProvider:
    resourceGroupNameRef:
      name: demo
    location: westeurope
    accountTier: Standard
    accountReplicationType: LRS
    accessTier: Hot
  writeConnectionSecretToRef:
    name: demo-account
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Container
metadata:
  name: snapshots
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "metadata: {retention: long}"
spec:
  forProvider:
    storageAccountIdRef:
      name: demobackups
    containerAccessType: private
    metadata:
      retention: short
---
apiVersion: containerservice.azure.m.upbound.io/v1beta1
kind: KubernetesCluster
metadata:
  name: demo
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {stage: live}"
spec:
  forProvider:
    resourceGroupNameRef:
      name: demo
    location: westeurope
    dnsPrefix: demo
    defaultNodePool:
      name: system
      vmSize: Standard_D2s_v5
      nodeCount: 1
    identity:
      type: SystemAssigned
    tags:
      stage: trial
  writeConnectionSecretToRef:
    name: demo-cluster
---
apiVersion: containerservice.azure.m.upbound.io/v1beta1
kind: KubernetesClusterNodePool
metadata:
  name: workers
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "nodeCount: 3"
spec:
  forProvider:
    kubernetesClusterIdRef:
      name: demo
    vmSize: Standard_D4s_v5
    nodeCount: 2
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleAssignment
metadata:
  name: demo-backup-writer
  namespace: default
spec:
  forProvider:
    scopeRef:
      kind: Account
      name: demobackups
    roleDefinitionName: Storage Blob Data Contributor
    principalIdRef:
      kind: KubernetesCluster
      name: demo
    principalType: ServicePrincipal
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: TrustedAccessRoleBinding
metadata:
  name: backup
  namespace: default
spec:
  forProvider:
    kubernetesClusterIdRef:
      name: demo
    sourceResourceId: /subscriptions/50b50000-0000-4000-8000-000000000001/resourceGroups/backup/providers/Microsoft.DataProtection/backupVaults/clusters
    roles:
      - Microsoft.DataProtection/backupVaults/backup-operator
