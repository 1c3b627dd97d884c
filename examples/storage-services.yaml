# Cluster-scoped storage beyond blobs: files, queues, tables, a data lake with
# an SFTP user, and a premium account behind a firewall.
#
# On Azure, choose account names of your own.
apiVersion: azure.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: orders
spec:
  forProvider:
    location: westeurope
---
apiVersion: storage.azure.upbound.io/v1beta2
kind: Account
metadata:
  name: ordersdata
  annotations:
    lifecycle.azure.upbound.io/update: "accountReplicationType: GRS"
spec:
  forProvider:
    resourceGroupNameRef:
      name: orders
    location: westeurope
    accountTier: Standard
    accountReplicationType: LRS
  writeConnectionSecretToRef:
    namespace: default
    name: orders-account
---
apiVersion: storage.azure.upbound.io/v1beta1
kind: Share
metadata:
  name: exports
  annotations:
    lifecycle.azure.upbound.io/update: "quota: 100"
spec:
  forProvider:
    storageAccountIdRef:
      name: ordersdata
    quota: 50
---
apiVersion: storage.azure.upbound.io/v1beta1
kind: ShareDirectory
metadata:
  name: exports-daily
  annotations:
    lifecycle.azure.upbound.io/update: "metadata: {format: parquet}"
spec:
  forProvider:
    storageShareUrlRef:
      name: exports
    name: daily
    metadata:
      format: csv
---
apiVersion: storage.azure.upbound.io/v1beta1
kind: Queue
metadata:
  name: incoming
  annotations:
    lifecycle.azure.upbound.io/update: "metadata: {consumer: billing}"
spec:
  forProvider:
    storageAccountNameRef:
      name: ordersdata
    metadata:
      consumer: shipping
---
apiVersion: storage.azure.upbound.io/v1beta1
kind: Table
metadata:
  name: settings
spec:
  forProvider:
    storageAccountNameRef:
      name: ordersdata
    name: settings
---
apiVersion: storage.azure.upbound.io/v1beta1
kind: TableEntity
metadata:
  name: default-currency
  annotations:
    lifecycle.azure.upbound.io/update: "entity: {code: CHF}"
spec:
  forProvider:
    storageTableIdRef:
      name: settings
    partitionKey: defaults
    rowKey: currency
    entity:
      code: EUR
---
apiVersion: storage.azure.upbound.io/v1beta2
kind: Account
metadata:
  name: orderslake
spec:
  forProvider:
    resourceGroupNameRef:
      name: orders
    location: westeurope
    accountTier: Standard
    accountReplicationType: LRS
    isHnsEnabled: true
    sftpEnabled: true
---
apiVersion: storage.azure.upbound.io/v1beta1
kind: DataLakeGen2FileSystem
metadata:
  name: raw
  annotations:
    lifecycle.azure.upbound.io/update: "properties: {zone: c2lsdmVy}"
spec:
  forProvider:
    storageAccountIdRef:
      name: orderslake
    properties:
      zone: YnJvbnpl # Azure wants these values in base64.
---
apiVersion: storage.azure.upbound.io/v1beta1
kind: DataLakeGen2Path
metadata:
  name: raw-uploads
spec:
  forProvider:
    storageAccountIdRef:
      name: orderslake
    filesystemNameRef:
      name: raw
    path: uploads
    resource: directory
---
apiVersion: storage.azure.upbound.io/v1beta2
kind: AccountLocalUser
metadata:
  name: supplier
  annotations:
    lifecycle.azure.upbound.io/update: "homeDirectory: raw/uploads"
spec:
  forProvider:
    storageAccountIdRef:
      name: orderslake
    homeDirectory: raw
    sshPasswordEnabled: true
    permissionScope:
      - service: blob
        resourceName: raw
        permissions:
          create: true
          write: true
---
apiVersion: storage.azure.upbound.io/v1beta2
kind: Account
metadata:
  name: ordersscratch
spec:
  forProvider:
    resourceGroupNameRef:
      name: orders
    location: westeurope
    accountKind: BlockBlobStorage
    accountTier: Premium
    accountReplicationType: LRS
---
apiVersion: storage.azure.upbound.io/v1beta1
kind: AccountNetworkRules
metadata:
  name: ordersscratch
  annotations:
    lifecycle.azure.upbound.io/update: "ipRules: [203.0.113.0/24, 198.51.100.0/24]"
spec:
  forProvider:
    storageAccountIdRef:
      name: ordersscratch
    defaultAction: Deny
    bypass: [AzureServices]
    ipRules: [203.0.113.0/24]
