# An application that a Kubernetes service account signs in as, with no secret. It may
# contribute to a resource group, and through a group may read it.
#
# On Azure, replace the issuer with your cluster's.
apiVersion: applications.azuread.m.upbound.io/v1beta1
kind: Application
metadata:
  name: billing
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "notes: Runs in the namespace billing"
spec:
  forProvider:
    displayName: billing
---
apiVersion: applications.azuread.m.upbound.io/v1beta1
kind: FederatedIdentityCredential
metadata:
  name: billing
  namespace: default
spec:
  forProvider:
    applicationIdRef: {name: billing}
    displayName: billing-in-production
    audiences: [api://AzureADTokenExchange]
    issuer: https://oidc.example.com/production
    subject: system:serviceaccount:billing:billing
---
apiVersion: serviceprincipals.azuread.m.upbound.io/v1beta1
kind: Principal
metadata:
  name: billing
  namespace: default
spec:
  forProvider:
    clientIdRef: {name: billing}
---
apiVersion: groups.azuread.m.upbound.io/v1beta1
kind: Group
metadata:
  name: billing-readers
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "description: May read what billing has"
spec:
  forProvider:
    displayName: Billing readers
    securityEnabled: true
---
apiVersion: groups.azuread.m.upbound.io/v1beta1
kind: Member
metadata:
  name: billing-reads
  namespace: default
spec:
  forProvider:
    groupObjectIdRef: {name: billing-readers}
    memberObjectIdRef: {kind: Principal, name: billing}
---
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: billing
  namespace: default
spec:
  forProvider:
    location: westeurope
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleAssignment
metadata:
  name: billing-contributes
  namespace: default
spec:
  forProvider:
    principalIdRef: {kind: Principal, name: billing}
    roleDefinitionName: Contributor
    scopeRef: {kind: ResourceGroup, name: billing}
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleAssignment
metadata:
  name: billing-readers
  namespace: default
spec:
  forProvider:
    principalIdRef: {apiVersion: groups.azuread.m.upbound.io/v1beta1, kind: Group, name: billing-readers}
    roleDefinitionName: Reader
    scopeRef: {kind: ResourceGroup, name: billing}
