# A vault with a self-signed certificate that renews itself, an account at a
# certificate authority, and the contacts who hear of expiries.
#
# On Azure, replace the tenant, the vault's name and the account at the
# authority, and give the provider the role Key Vault Administrator.
apiVersion: v1
kind: Secret
metadata:
  name: digicert
  namespace: default
stringData:
  apiKey: replace-me
---
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: certificates
  namespace: default
spec:
  forProvider:
    location: westeurope
---
apiVersion: keyvault.azure.m.upbound.io/v1beta1
kind: Vault
metadata:
  name: shop-certificates
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: certificates
    location: westeurope
    skuName: standard
    tenantId: 7e4a0000-0000-4000-8000-000000000001
    rbacAuthorizationEnabled: true
---
apiVersion: keyvault.azure.m.upbound.io/v1beta1
kind: Certificate
metadata:
  name: shop
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {team: shop}"
spec:
  forProvider:
    name: shop
    keyVaultIdRef:
      name: shop-certificates
    certificatePolicy:
      issuerParameters:
        name: Self
      keyProperties:
        keyType: EC
        curve: P-256
        exportable: true
        reuseKey: false
      secretProperties:
        contentType: application/x-pem-file
      x509CertificateProperties:
        subject: CN=shop.example.com
        subjectAlternativeNames:
          dnsNames:
            - shop.example.com
        keyUsage:
          - digitalSignature
        validityInMonths: 12
      lifetimeAction:
        - trigger:
            daysBeforeExpiry: 30
          action:
            actionType: AutoRenew
---
apiVersion: keyvault.azure.m.upbound.io/v1beta1
kind: CertificateIssuer
metadata:
  name: digicert
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: 'orgId: "5678"'
spec:
  forProvider:
    keyVaultIdRef:
      name: shop-certificates
    providerName: DigiCert
    orgId: "1234"
    accountId: "123456"
    passwordSecretRef:
      name: digicert
      key: apiKey
---
apiVersion: keyvault.azure.m.upbound.io/v1beta1
kind: CertificateContacts
metadata:
  name: shop
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "contact: [{email: security@example.com}]"
spec:
  forProvider:
    keyVaultIdRef:
      name: shop-certificates
    contact:
      - email: team@example.com
