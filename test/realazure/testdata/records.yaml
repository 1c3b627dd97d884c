# The credential names its identity by an ID, with the examples' subscription.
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
---
apiVersion: managedidentity.azure.m.upbound.io/v1beta1
kind: FederatedIdentityCredential
metadata: {name: invoices}
spec:
  forProvider:
    userAssignedIdentityId: /subscriptions/50b50000-0000-4000-8000-000000000001/resourceGroups/records/providers/Microsoft.ManagedIdentity/userAssignedIdentities/recordswriter
    audience: [api://AzureADTokenExchange]
    issuer: https://example.com
    subject: invoices
