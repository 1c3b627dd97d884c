# A machine learning workspace with trusted access to an AKS cluster. It can be
# deleted and applied again under the same names: see docs/stacks.md.
#
# On Azure, replace the tenant, and the names of the account and the vault.
apiVersion: azure.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: disposable
  annotations:
    lifecycle.azure.upbound.io/twice: "true"
spec:
  credentials:
    source: Secret
    secretRef:
      namespace: crossplane-system
      name: azure-credentials
      key: credentials
  # Purging can't be undone. Keep these out of production.
  features:
    keyVault:
      purgeSoftDeleteOnDestroy: true
    machineLearning:
      purgeSoftDeletedWorkspaceOnDestroy: true
---
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: training
  namespace: default
  annotations:
    # Azure adds an alert rule and an action group beside Application Insights.
    azure.upbound.io/delete-contents: Microsoft.AlertsManagement/smartDetectorAlertRules, Microsoft.Insights/actionGroups
spec:
  forProvider:
    location: westeurope
  providerConfigRef:
    kind: ClusterProviderConfig
    name: disposable
---
apiVersion: containerservice.azure.m.upbound.io/v1beta1
kind: KubernetesCluster
metadata:
  name: training
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: training
    location: westeurope
    dnsPrefix: training
    identity:
      type: SystemAssigned
    defaultNodePool:
      name: system
      vmSize: Standard_D2s_v5
      nodeCount: 1
  providerConfigRef:
    kind: ClusterProviderConfig
    name: disposable
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Account
metadata:
  name: trainingdata
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: training
    location: westeurope
    accountTier: Standard
    accountReplicationType: LRS
  providerConfigRef:
    kind: ClusterProviderConfig
    name: disposable
---
apiVersion: keyvault.azure.m.upbound.io/v1beta1
kind: Vault
metadata:
  name: training-secrets
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {stage: live}"
spec:
  forProvider:
    # No accessPolicy: Azure adds one for the workspace.
    resourceGroupNameRef:
      name: training
    location: westeurope
    skuName: standard
    tenantId: 7e4a0000-0000-4000-8000-000000000001
  providerConfigRef:
    kind: ClusterProviderConfig
    name: disposable
---
apiVersion: insights.azure.m.upbound.io/v1beta1
kind: ApplicationInsights
metadata:
  name: training
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "retentionInDays: 30"
spec:
  forProvider:
    resourceGroupNameRef:
      name: training
    location: westeurope
    applicationType: web
  providerConfigRef:
    kind: ClusterProviderConfig
    name: disposable
---
apiVersion: machinelearningservices.azure.m.upbound.io/v1beta1
kind: Workspace
metadata:
  name: training
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "description: Trains the models"
spec:
  forProvider:
    resourceGroupNameRef:
      name: training
    location: westeurope
    applicationInsightsIdRef:
      name: training
    keyVaultIdRef:
      name: training-secrets
    storageAccountIdRef:
      name: trainingdata
    identity:
      type: SystemAssigned
  providerConfigRef:
    kind: ClusterProviderConfig
    name: disposable
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: TrustedAccessRoleBinding
metadata:
  name: training
  namespace: default
spec:
  forProvider:
    kubernetesClusterIdRef:
      name: training
    sourceResourceIdRef:
      name: training
    roles:
      - Microsoft.MachineLearningServices/workspaces/mlworkload
  providerConfigRef:
    kind: ClusterProviderConfig
    name: disposable
