# An AKS cluster in its own network, with a registry, logs and a workload identity.
#
# On Azure, replace the registry's name.
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: platform
  namespace: default
spec:
  forProvider:
    location: westeurope
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: VirtualNetwork
metadata:
  name: platform
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {stage: live}"
spec:
  forProvider:
    resourceGroupNameRef:
      name: platform
    location: westeurope
    addressSpace:
      - 10.10.0.0/16
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: Subnet
metadata:
  name: system
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: platform
    virtualNetworkNameRef:
      name: platform
    addressPrefixes:
      - 10.10.0.0/22
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: Subnet
metadata:
  name: workers
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: platform
    virtualNetworkNameRef:
      name: platform
    addressPrefixes:
      - 10.10.4.0/22
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: SecurityGroup
metadata:
  name: workers
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: platform
    location: westeurope
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: SecurityRule
metadata:
  name: https
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "priority: 200"
spec:
  forProvider:
    resourceGroupNameRef:
      name: platform
    networkSecurityGroupNameRef:
      name: workers
    priority: 100
    direction: Inbound
    access: Allow
    protocol: Tcp
    sourceAddressPrefix: Internet
    sourcePortRange: "*"
    destinationAddressPrefix: "*"
    destinationPortRange: "443"
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: SubnetNetworkSecurityGroupAssociation
metadata:
  name: workers
  namespace: default
spec:
  forProvider:
    subnetIdRef:
      name: workers
    networkSecurityGroupIdRef:
      name: workers
---
apiVersion: containerregistry.azure.m.upbound.io/v1beta1
kind: Registry
metadata:
  name: platformimages
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "sku: Standard"
spec:
  forProvider:
    resourceGroupNameRef:
      name: platform
    location: westeurope
    sku: Basic
---
apiVersion: operationalinsights.azure.m.upbound.io/v1beta1
kind: Workspace
metadata:
  name: platform
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "retentionInDays: 90"
spec:
  forProvider:
    resourceGroupNameRef:
      name: platform
    location: westeurope
    retentionInDays: 30
---
apiVersion: containerservice.azure.m.upbound.io/v1beta1
kind: KubernetesCluster
metadata:
  name: platform
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: platform
    location: westeurope
    dnsPrefix: platform
    identity:
      type: SystemAssigned
    defaultNodePool:
      name: system
      vmSize: Standard_D2s_v5
      nodeCount: 1
      vnetSubnetIdRef:
        name: system
    oidcIssuerEnabled: true
    workloadIdentityEnabled: true
    networkProfile:
      networkPlugin: azure
    omsAgent:
      logAnalyticsWorkspaceIdRef:
        name: platform
---
apiVersion: containerservice.azure.m.upbound.io/v1beta1
kind: KubernetesClusterNodePool
metadata:
  name: apps
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "nodeCount: 3"
spec:
  forProvider:
    kubernetesClusterIdRef:
      name: platform
    vnetSubnetIdRef:
      name: workers
    vmSize: Standard_D4s_v5
    nodeCount: 2
---
apiVersion: managedidentity.azure.m.upbound.io/v1beta1
kind: UserAssignedIdentity
metadata:
  name: deployer
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {team: apps}"
spec:
  forProvider:
    resourceGroupNameRef:
      name: platform
    location: westeurope
    name: deployer
---
apiVersion: managedidentity.azure.m.upbound.io/v1beta1
kind: FederatedIdentityCredential
metadata:
  name: deployer
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "subject: 'system:serviceaccount:apps:releaser'"
spec:
  forProvider:
    userAssignedIdentityIdRef:
      name: deployer
    issuerRef:
      name: platform
    subject: system:serviceaccount:apps:deployer
    audience:
      - api://AzureADTokenExchange
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleAssignment
metadata:
  name: cluster-joins-network
  namespace: default
spec:
  forProvider:
    roleDefinitionName: Network Contributor
    principalIdRef:
      kind: KubernetesCluster
      name: platform
    scopeRef:
      kind: VirtualNetwork
      name: platform
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleAssignment
metadata:
  name: nodes-pull-images
  namespace: default
spec:
  forProvider:
    roleDefinitionName: AcrPull
    principalIdRef:
      kind: KubernetesCluster
      name: platform
      fieldPath: status.atProvider.kubeletIdentity.objectId
    scopeRef:
      kind: Registry
      name: platformimages
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleAssignment
metadata:
  name: deployer-reads-group
  namespace: default
spec:
  forProvider:
    roleDefinitionName: Reader
    principalIdRef:
      name: deployer
    scopeRef:
      name: platform
