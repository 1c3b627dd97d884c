# A cluster-scoped AKS cluster with an autoscaled pool, an extension and a fleet.
apiVersion: azure.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: apps
spec:
  forProvider:
    location: West Europe
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesCluster
metadata:
  name: apps
  annotations:
    lifecycle.azure.upbound.io/update: "defaultNodePool: {maxCount: 5}"
spec:
  forProvider:
    resourceGroupNameRef:
      name: apps
    location: West Europe
    dnsPrefix: apps
    kubernetesVersion: "1.34"
    automaticUpgradeChannel: patch
    oidcIssuerEnabled: true
    workloadIdentityEnabled: true
    identity:
      type: SystemAssigned
    networkProfile:
      networkPlugin: azure
      networkPluginMode: overlay
    defaultNodePool:
      name: system
      vmSize: Standard_D2s_v5
      autoScalingEnabled: true
      minCount: 1
      maxCount: 3
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata:
  name: batch
  annotations:
    lifecycle.azure.upbound.io/update: "{maxCount: 20, nodeLabels: {workload: nightly}}"
spec:
  forProvider:
    kubernetesClusterIdRef:
      name: apps
    vmSize: Standard_D8s_v5
    autoScalingEnabled: true
    minCount: 0
    maxCount: 10
    nodeLabels:
      workload: batch
    nodeTaints:
      - workload=batch:NoSchedule
---
apiVersion: containerservice.azure.upbound.io/v1beta1
kind: KubernetesClusterExtension
metadata:
  name: flux
  annotations:
    lifecycle.azure.upbound.io/update: "configurationSettings: {image-reflector-controller.enabled: 'true'}"
spec:
  forProvider:
    clusterIdRef:
      name: apps
    extensionType: microsoft.flux
    configurationSettings:
      image-reflector-controller.enabled: "false"
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesFleetManager
metadata:
  name: apps
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {ring: stable}"
spec:
  forProvider:
    resourceGroupNameRef:
      name: apps
    location: West Europe
    tags:
      ring: canary
