# A backup vault with a daily policy, and trusted access to the cluster that it backs up.
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: protected
  namespace: default
spec:
  forProvider:
    location: westeurope
---
apiVersion: containerservice.azure.m.upbound.io/v1beta1
kind: KubernetesCluster
metadata:
  name: protected
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: protected
    location: westeurope
    dnsPrefix: protected
    identity:
      type: SystemAssigned
    defaultNodePool:
      name: system
      vmSize: Standard_D2s_v5
      nodeCount: 1
---
apiVersion: dataprotection.azure.m.upbound.io/v1beta1
kind: BackupVault
metadata:
  name: clusters
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {stage: live}"
spec:
  forProvider:
    resourceGroupNameRef:
      name: protected
    location: westeurope
    datastoreType: VaultStore
    redundancy: LocallyRedundant
    identity:
      type: SystemAssigned
---
apiVersion: dataprotection.azure.m.upbound.io/v1beta1
kind: BackupPolicyKubernetesCluster
metadata:
  name: daily
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: protected
    vaultNameRef:
      name: clusters
    backupRepeatingTimeIntervals:
      - R/2026-01-01T02:00:00+00:00/P1D
    defaultRetentionRule:
      lifeCycle:
        - dataStoreType: OperationalStore
          duration: P14D
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: TrustedAccessRoleBinding
metadata:
  name: backup
  namespace: default
spec:
  forProvider:
    kubernetesClusterIdRef:
      name: protected
    sourceResourceIdRef:
      kind: BackupVault
      name: clusters
    roles:
      - Microsoft.DataProtection/backupVaults/backup-operator
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleAssignment
metadata:
  name: vault-reads-cluster
  namespace: default
spec:
  forProvider:
    roleDefinitionName: Reader
    principalIdRef:
      kind: BackupVault
      name: clusters
    scopeRef:
      kind: KubernetesCluster
      name: protected
