# A new subscription under an enrollment account. azurerm waits a minute and a
# half after it creates one. Deleting the object removes only the alias, unless
# the ProviderConfig's spec.features.subscription allows cancelling.
#
# On Azure, replace the billing scope.
apiVersion: azure.m.upbound.io/v1beta1
kind: Subscription
metadata:
  name: payments-test
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "{subscriptionName: Payments staging, tags: {stage: staging}}"
spec:
  forProvider:
    subscriptionName: Payments test
    billingScopeId: /providers/Microsoft.Billing/billingAccounts/1234567/enrollmentAccounts/123456
    workload: DevTest
    tags:
      team: payments
      stage: test
