# A PostgreSQL database behind a private endpoint, and a vault that keeps its
# generated password and a key.
#
# On Azure, replace the tenant, and the names of the server and the vault. The
# provider's identity needs the role Key Vault Administrator.
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: shop
  namespace: default
spec:
  forProvider:
    location: westeurope
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: VirtualNetwork
metadata:
  name: shop
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {stage: live}"
spec:
  forProvider:
    resourceGroupNameRef:
      name: shop
    location: westeurope
    addressSpace:
      - 10.10.0.0/16
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: Subnet
metadata:
  name: endpoints
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: shop
    virtualNetworkNameRef:
      name: shop
    addressPrefixes:
      - 10.10.0.0/24
---
apiVersion: dbforpostgresql.azure.m.upbound.io/v1beta1
kind: FlexibleServer
metadata:
  name: shop-db
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "backupRetentionDays: 14"
spec:
  forProvider:
    resourceGroupNameRef:
      name: shop
    location: westeurope
    version: "16"
    skuName: GP_Standard_D2s_v3
    publicNetworkAccessEnabled: false
    administratorLogin: shop
    autoGeneratePassword: true
    administratorPasswordSecretRef:
      name: shop-db-password
      key: password
  writeConnectionSecretToRef:
    name: shop-db
---
apiVersion: dbforpostgresql.azure.m.upbound.io/v1beta1
kind: FlexibleServerDatabase
metadata:
  name: orders
  namespace: default
spec:
  forProvider:
    serverIdRef:
      name: shop-db
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: PrivateDNSZone
metadata:
  name: postgres
  namespace: default
  annotations:
    crossplane.io/external-name: privatelink.postgres.database.azure.com
spec:
  forProvider:
    resourceGroupNameRef:
      name: shop
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: PrivateDNSZoneVirtualNetworkLink
metadata:
  name: shop
  namespace: default
spec:
  forProvider:
    privateDnsZoneIdRef:
      name: postgres
    virtualNetworkIdRef:
      name: shop
---
apiVersion: network.azure.m.upbound.io/v1beta1
kind: PrivateEndpoint
metadata:
  name: shop-db
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: shop
    location: westeurope
    subnetIdRef:
      name: endpoints
    privateServiceConnection:
      name: postgres
      isManualConnection: false
      privateConnectionResourceIdRef:
        kind: FlexibleServer
        name: shop-db
      subresourceNames:
        - postgresqlServer
    privateDnsZoneGroup:
      name: postgres
      privateDnsZoneIdsRefs:
        - name: postgres
---
apiVersion: keyvault.azure.m.upbound.io/v1beta1
kind: Vault
metadata:
  name: shop-secrets
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: shop
    location: westeurope
    skuName: standard
    tenantId: 7e4a0000-0000-4000-8000-000000000001
    rbacAuthorizationEnabled: true
  publish:
    configMap:
      name: shop-vault
      keys:
        AZURE_KEYVAULT_URL: status.atProvider.vaultUri
---
apiVersion: keyvault.azure.m.upbound.io/v1beta1
kind: Key
metadata:
  name: cookies
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "tags: {use: cookies}"
spec:
  forProvider:
    keyVaultIdRef:
      name: shop-secrets
    name: cookies
    keyType: RSA
    keySize: 2048
    keyOpts:
      - sign
      - verify
---
apiVersion: keyvault.azure.m.upbound.io/v1beta1
kind: Secret
metadata:
  name: db-password
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "contentType: text/plain"
spec:
  forProvider:
    keyVaultIdRef:
      name: shop-secrets
    name: db-password
    valueSecretRef:
      name: shop-db-password
      key: password
