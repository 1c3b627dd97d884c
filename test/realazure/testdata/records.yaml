# The container names its account by an ID, with the examples' subscription.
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
    accountReplicationType: LRS
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Container
metadata: {name: invoices}
spec:
  forProvider:
    storageAccountId: /subscriptions/50b50000-0000-4000-8000-000000000001/resourceGroups/records/providers/Microsoft.Storage/storageAccounts/recordsprimary
