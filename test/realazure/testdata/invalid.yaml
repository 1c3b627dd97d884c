# The group is made, and the account is refused.
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata: {name: records}
spec:
  forProvider: {location: westeurope}
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Account
metadata: {name: recordsprimary}
spec:
  forProvider:
    resourceGroupNameRef: {name: records}
    location: westeurope
    accountTier: Standard
    accountReplicationType: XYZ
