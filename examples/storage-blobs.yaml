# Blob storage: encryption, retention, inventory, and replication to a second region.
#
# On Azure, choose account names of your own.
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: records
  namespace: default
spec:
  forProvider:
    location: northeurope
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Account
metadata:
  name: recordsprimary
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "blobProperties: {deleteRetentionPolicy: {days: 30}}"
spec:
  forProvider:
    resourceGroupNameRef:
      name: records
    location: northeurope
    accountTier: Standard
    accountReplicationType: ZRS
    blobProperties:
      versioningEnabled: true
      changeFeedEnabled: true
      deleteRetentionPolicy:
        days: 7
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Account
metadata:
  name: recordsreplica
  namespace: default
spec:
  forProvider:
    resourceGroupNameRef:
      name: records
    location: westeurope
    accountTier: Standard
    accountReplicationType: LRS
    blobProperties:
      versioningEnabled: true
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: EncryptionScope
metadata:
  name: contracts
  namespace: default
spec:
  forProvider:
    storageAccountIdRef:
      name: recordsprimary
    source: Microsoft.Storage
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Container
metadata:
  name: invoices
  namespace: default
spec:
  forProvider:
    storageAccountIdRef:
      name: recordsprimary
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Container
metadata:
  name: invoices-copy
  namespace: default
spec:
  forProvider:
    storageAccountIdRef:
      name: recordsreplica
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Container
metadata:
  name: audit
  namespace: default
spec:
  forProvider:
    storageAccountIdRef:
      name: recordsprimary
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Blob
metadata:
  name: readme.txt
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "cacheControl: max-age=3600"
spec:
  forProvider:
    storageContainerIdRef:
      name: invoices
    type: Block
    contentType: text/plain
    sourceContent: One folder for each year.
    cacheControl: no-cache
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: ContainerImmutabilityPolicy
metadata:
  name: audit
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "immutabilityPeriodInDays: 30"
spec:
  forProvider:
    storageContainerResourceManagerIdRef:
      name: audit
    immutabilityPeriodInDays: 7
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: ManagementPolicy
metadata:
  name: records
  namespace: default
spec:
  forProvider:
    storageAccountIdRef:
      name: recordsprimary
    rule:
      - name: cool-old-invoices
        enabled: true
        filters:
          blobTypes: [blockBlob]
          prefixMatch: [invoices/]
        actions:
          baseBlob:
            tierToCoolAfterDaysSinceModificationGreaterThan: 30
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: BlobInventoryPolicy
metadata:
  name: records
  namespace: default
spec:
  forProvider:
    storageAccountIdRef:
      name: recordsprimary
    rules:
      - name: containers
        storageContainerNameRef:
          name: audit
        format: Csv
        schedule: Weekly
        scope: Container
        schemaFields: [Name, Last-Modified]
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: ObjectReplication
metadata:
  name: invoices
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "metricsEnabled: true"
spec:
  forProvider:
    sourceStorageAccountIdRef:
      name: recordsprimary
    destinationStorageAccountIdRef:
      name: recordsreplica
    rules:
      - sourceContainerNameRef:
          name: invoices
        destinationContainerNameRef:
          name: invoices-copy
