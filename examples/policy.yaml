# Azure Policy at each of its four levels, cluster-scoped. The policies only audit.
#
# On Azure, choose an account name of your own, and replace the subscription.
apiVersion: authorization.azure.upbound.io/v1beta1
kind: PolicyDefinition
metadata:
  name: audit-owner-tag
  annotations:
    lifecycle.azure.upbound.io/update: "description: Every resource names its owner."
spec:
  forProvider:
    displayName: Audit the owner tag
    policyType: Custom
    mode: Indexed
    policyRule: |
      {"if": {"field": "tags['owner']", "exists": false}, "then": {"effect": "audit"}}
---
apiVersion: authorization.azure.upbound.io/v1beta1
kind: PolicySetDefinition
metadata:
  name: tagging
  annotations:
    lifecycle.azure.upbound.io/update: "displayName: Tagging rules"
spec:
  forProvider:
    displayName: Tagging
    policyType: Custom
    policyDefinitionReference:
      - referenceId: owner
        policyDefinitionId: /subscriptions/50b50000-0000-4000-8000-000000000001/providers/Microsoft.Authorization/policyDefinitions/audit-owner-tag
---
apiVersion: authorization.azure.upbound.io/v1beta2
kind: SubscriptionPolicyAssignment
metadata:
  name: owner-everywhere
  annotations:
    lifecycle.azure.upbound.io/update: "enforce: false"
spec:
  forProvider:
    subscriptionId: /subscriptions/50b50000-0000-4000-8000-000000000001
    policyDefinitionIdRef:
      name: audit-owner-tag
---
apiVersion: authorization.azure.upbound.io/v1beta1
kind: SubscriptionPolicyExemption
metadata:
  name: owner-migration
  annotations:
    lifecycle.azure.upbound.io/update: "exemptionCategory: Mitigated"
spec:
  forProvider:
    subscriptionId: /subscriptions/50b50000-0000-4000-8000-000000000001
    policyAssignmentIdRef:
      name: owner-everywhere
    exemptionCategory: Waiver
---
apiVersion: azure.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: governed
spec:
  forProvider:
    location: westeurope
---
apiVersion: authorization.azure.upbound.io/v1beta2
kind: ResourceGroupPolicyAssignment
metadata:
  name: tagging-in-group
  annotations:
    lifecycle.azure.upbound.io/update: "description: Checks the tags of this group's resources."
spec:
  forProvider:
    resourceGroupIdRef:
      name: governed
    # A reference can name another kind than the field's usual one.
    policyDefinitionIdRef:
      apiVersion: authorization.azure.upbound.io/v1beta1
      kind: PolicySetDefinition
      name: tagging
    nonComplianceMessage:
      - content: Add an owner tag.
---
apiVersion: authorization.azure.upbound.io/v1beta1
kind: ResourceGroupPolicyExemption
metadata:
  name: tagging-trial
  annotations:
    lifecycle.azure.upbound.io/update: "description: Until the trial ends."
spec:
  forProvider:
    resourceGroupIdRef:
      name: governed
    policyAssignmentIdRef:
      name: tagging-in-group
    exemptionCategory: Waiver
    policyDefinitionReferenceIds: [owner]
---
apiVersion: storage.azure.upbound.io/v1beta2
kind: Account
metadata:
  name: governedlogs
spec:
  forProvider:
    resourceGroupNameRef:
      name: governed
    location: westeurope
    accountTier: Standard
    accountReplicationType: LRS
---
apiVersion: authorization.azure.upbound.io/v1beta2
kind: ResourcePolicyAssignment
metadata:
  name: owner-of-logs
  annotations:
    lifecycle.azure.upbound.io/update: "displayName: The logs have an owner"
spec:
  forProvider:
    name: owner-of-logs
    resourceId: /subscriptions/50b50000-0000-4000-8000-000000000001/resourceGroups/governed/providers/Microsoft.Storage/storageAccounts/governedlogs
    policyDefinitionIdRef:
      name: audit-owner-tag
---
apiVersion: authorization.azure.upbound.io/v1beta1
kind: ResourcePolicyExemption
metadata:
  name: shared-logs
  annotations:
    lifecycle.azure.upbound.io/update: "description: The account has no single owner."
spec:
  forProvider:
    name: shared-logs
    resourceIdRef:
      name: owner-of-logs
    policyAssignmentIdRef:
      name: owner-of-logs
    exemptionCategory: Mitigated
---
apiVersion: management.azure.upbound.io/v1beta1
kind: ManagementGroup
metadata:
  name: platform
spec:
  forProvider:
    displayName: Platform
---
apiVersion: authorization.azure.upbound.io/v1beta1
kind: PolicyDefinition
metadata:
  name: audit-region
spec:
  forProvider:
    managementGroupIdRef:
      name: platform
    displayName: Audit the region
    policyType: Custom
    mode: Indexed
    parameters: |
      {"regions": {"type": "Array"}}
    policyRule: |
      {"if": {"field": "location", "notIn": "[parameters('regions')]"}, "then": {"effect": "audit"}}
---
apiVersion: authorization.azure.upbound.io/v1beta1
kind: ManagementGroupPolicyAssignment
metadata:
  name: europe-only
  annotations:
    lifecycle.azure.upbound.io/update: "displayName: Stay in Europe"
spec:
  forProvider:
    managementGroupIdRef:
      name: platform
    policyDefinitionIdRef:
      name: audit-region
    parameters: |
      {"regions": {"value": ["northeurope", "westeurope"]}}
---
apiVersion: authorization.azure.upbound.io/v1beta1
kind: ManagementGroupPolicyExemption
metadata:
  name: europe-later
  annotations:
    lifecycle.azure.upbound.io/update: "exemptionCategory: Mitigated"
spec:
  forProvider:
    managementGroupIdRef:
      name: platform
    policyAssignmentIdRef:
      name: europe-only
    exemptionCategory: Waiver
