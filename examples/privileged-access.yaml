# Privileged Identity Management on a resource group: operators may activate
# Contributor with approval, and an auditor is Reader for a month.
# A RoleManagementPolicy always exists, so deleting its object changes nothing.
#
# On Azure, replace the subscription and the principals. The tenant needs an
# Entra ID P2 licence.
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: ledger
  namespace: default
spec:
  forProvider:
    location: westeurope
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleManagementPolicy
metadata:
  name: ledger-contributor
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "activationRules: {maximumDuration: PT2H}"
spec:
  forProvider:
    scopeRef:
      name: ledger
    roleDefinitionId: /subscriptions/50b50000-0000-4000-8000-000000000001/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
    activationRules:
      maximumDuration: PT4H
      requireMultifactorAuthentication: true
      requireJustification: true
      requireApproval: true
      approvalStage:
        primaryApprover:
          - objectId: 0b1ec700-0000-4000-8000-000000000003
            type: Group
    activeAssignmentRules:
      expirationRequired: true
      expireAfter: P30D
      requireJustification: true
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: PimEligibleRoleAssignment
metadata:
  name: ledger-operators
  namespace: default
spec:
  forProvider:
    scopeRef:
      kind: ResourceGroup
      name: ledger
    roleDefinitionId: /subscriptions/50b50000-0000-4000-8000-000000000001/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
    principalId: 0b1ec700-0000-4000-8000-000000000002
    schedule:
      expiration:
        durationDays: 180
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: PimActiveRoleAssignment
metadata:
  name: ledger-auditor
  namespace: default
spec:
  forProvider:
    scopeRef:
      kind: ResourceGroup
      name: ledger
    roleDefinitionId: /subscriptions/50b50000-0000-4000-8000-000000000001/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7
    principalId: 0b1ec700-0000-4000-8000-000000000004
    justification: The yearly audit.
    ticket:
      system: Jira
      number: AUDIT-42
    schedule:
      expiration:
        durationDays: 30
