# The group is made, and the identity is refused.
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata: {name: records}
spec:
  forProvider: {location: westeurope}
---
apiVersion: managedidentity.azure.m.upbound.io/v1beta1
kind: UserAssignedIdentity
metadata: {name: writer}
spec:
  forProvider:
    name: recordswriter
    resourceGroupNameRef: {name: records}
    location: westeurope
    isolationScope: XYZ
