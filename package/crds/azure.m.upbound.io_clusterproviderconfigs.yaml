---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: (devel)
  name: clusterproviderconfigs.azure.m.upbound.io
spec:
  group: azure.m.upbound.io
  names:
    categories:
    - crossplane
    - provider
    - azure
    kind: ClusterProviderConfig
    listKind: ClusterProviderConfigList
    plural: clusterproviderconfigs
    singular: clusterproviderconfig
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .spec.credentials.source
      name: SOURCE
      type: string
    - jsonPath: .status.users
      name: USERS
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    - jsonPath: .spec.credentials.secretRef.name
      name: SECRET-NAME
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].message
      name: MESSAGE
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: A ClusterProviderConfig says how the resources of any namespace
          reach Azure.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: A Spec says who the provider is in Azure, and how it behaves
              there.
            properties:
              adoption:
                description: |-
                  Adoption says what an object does about a resource that exists already,
                  and that its external name does not name.
                properties:
                  onDelete:
                    description: |-
                      OnDelete says whether to Delete or Keep a resource that was adopted only
                      because it matched. If unset, its deleted object waits to be told.
                    enum:
                    - Delete
                    - Keep
                    type: string
                  policy:
                    description: |-
                      Policy is IfMatching, the default, to adopt only a resource that matches
                      the spec, and not to own it. With Always, an object adopts whatever it
                      finds, overwrites it with its spec, and deletes it when it is deleted.
                    enum:
                    - IfMatching
                    - Always
                    type: string
                type: object
              allowedNamespaces:
                description: |-
                  AllowedNamespaces lists the namespaces whose objects may use a
                  ClusterProviderConfig. In a name, * stands for any text. If unset, all
                  may, and if empty, none.
                items:
                  maxLength: 63
                  pattern: ^[a-z0-9*-]+$
                  type: string
                maxItems: 1000
                type: array
              allowedScopes:
                description: |-
                  AllowedScopes lists, by their IDs, the subscriptions, resource groups and
                  management groups in which objects may have their resources and give
                  grants. The ID of a single resource only lets their specs name it. If
                  unset, there is no limit, and if empty, nothing is allowed.
                items:
                  maxLength: 1024
                  pattern: ^(?i)(/subscriptions/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(/resourceGroups/[^/*\s]+(/providers(/[^/*]+){3,})?)?|/providers/Microsoft\.Management/managementGroups/[^/\s]+)/?$
                  type: string
                maxItems: 1000
                type: array
              auxiliaryTenantIDs:
                description: |-
                  AuxiliaryTenantIDs are further tenants that the identity signs in to, so
                  that a resource can be linked to one of theirs, as by a peering.
                items:
                  maxLength: 253
                  minLength: 1
                  type: string
                maxItems: 3
                type: array
                x-kubernetes-list-type: set
              clientID:
                description: |-
                  ClientID is the application (client) ID of the service principal or the
                  user-assigned identity. It overrides the one in the credentials.
                type: string
              credentials:
                description: Credentials says how the provider signs in.
                properties:
                  env:
                    description: Env is accepted and not used.
                    properties:
                      name:
                        description: Name is the name of an environment variable.
                        type: string
                    required:
                    - name
                    type: object
                  fs:
                    description: Fs names the JSON credentials of the source Filesystem.
                    properties:
                      path:
                        description: Path is a filesystem path.
                        type: string
                    required:
                    - path
                    type: object
                  secretRef:
                    description: SecretRef names the JSON credentials of the source
                      Secret.
                    properties:
                      key:
                        description: Key that holds the credentials.
                        type: string
                      name:
                        description: Name of the Secret.
                        type: string
                      namespace:
                        description: |-
                          Namespace of the Secret. A cluster-scoped configuration needs it. A
                          namespaced one reads its own namespace, whatever is written here.
                        type: string
                    required:
                    - key
                    - name
                    type: object
                  serviceAccountRef:
                    description: |-
                      ServiceAccountRef names the account of the source ServiceAccount, whose
                      token is exchanged as a federated credential.
                    properties:
                      name:
                        description: Name of the ServiceAccount.
                        type: string
                      namespace:
                        description: |-
                          Namespace of the ServiceAccount. A cluster-scoped configuration needs it.
                          A namespaced one uses its own namespace, whatever is written here.
                        type: string
                    required:
                    - name
                    type: object
                  source:
                    description: Source is where the credentials come from.
                    enum:
                    - None
                    - Secret
                    - UserAssignedManagedIdentity
                    - SystemAssignedManagedIdentity
                    - OIDCTokenFile
                    - Upbound
                    - Filesystem
                    - ServiceAccount
                    type: string
                required:
                - source
                type: object
              defaultTags:
                additionalProperties:
                  type: string
                description: |-
                  DefaultTags are given to every resource that has tags. An object's own
                  tags override them.
                maxProperties: 50
                type: object
              deletionProtection:
                description: |-
                  DeletionProtection makes a deleted object wait and delete nothing, unless
                  its annotation azure.upbound.io/deletion-protection is "false".
                type: boolean
              dryRun:
                description: |-
                  DryRun has each object report what it would change, and write nothing to
                  Azure. A deleted object waits.
                type: boolean
              environment:
                description: |-
                  Environment is the Azure cloud: public (the default), usgovernment or
                  china.
                type: string
              features:
                description: Features switches behaviour that no single resource's
                  fields decide.
                properties:
                  apiManagement:
                    description: APIManagement holds the switches of API Management
                      services.
                    properties:
                      purgeSoftDeleteOnDestroy:
                        description: |-
                          PurgeSoftDeleteOnDestroy purges a service after deleting it. Defaults to
                          false.
                        type: boolean
                      recoverSoftDeleted:
                        description: |-
                          RecoverSoftDeleted recovers a soft-deleted service of the same name instead
                          of failing to create one. Defaults to false.
                        type: boolean
                    type: object
                  appConfiguration:
                    description: AppConfiguration holds the switches of App Configuration
                      stores.
                    properties:
                      purgeSoftDeleteOnDestroy:
                        description: |-
                          PurgeSoftDeleteOnDestroy purges a store after deleting it. Defaults to
                          false.
                        type: boolean
                      recoverSoftDeleted:
                        description: |-
                          RecoverSoftDeleted recovers a soft-deleted store of the same name, with its
                          keys, instead of failing to create one. Defaults to false.
                        type: boolean
                    type: object
                  applicationInsights:
                    description: ApplicationInsights holds the switches of Application
                      Insights.
                    properties:
                      disableGeneratedRule:
                        description: |-
                          DisableGeneratedRule turns off the "Failure Anomalies" alert rule that
                          Azure adds to a new component, and deletes it with the component.
                          Defaults to false.
                        type: boolean
                    type: object
                  cognitiveAccount:
                    description: CognitiveAccount holds the switches of Cognitive
                      Services accounts.
                    properties:
                      purgeSoftDeleteOnDestroy:
                        description: |-
                          PurgeSoftDeleteOnDestroy purges an account after deleting it. Defaults to
                          false.
                        type: boolean
                    type: object
                  databricksWorkspace:
                    description: DatabricksWorkspace holds the switches of Databricks
                      workspaces.
                    properties:
                      forceDelete:
                        description: |-
                          ForceDelete deletes the Unity Catalog data in a workspace's managed
                          resource group with the workspace. Defaults to false.
                        type: boolean
                    type: object
                  keyVault:
                    description: KeyVault holds the switches of vaults, managed HSMs
                      and their contents.
                    properties:
                      purgeSoftDeleteOnDestroy:
                        description: |-
                          PurgeSoftDeleteOnDestroy purges a vault after deleting it. Defaults to
                          false.
                        type: boolean
                      purgeSoftDeletedCertificatesOnDestroy:
                        description: |-
                          PurgeSoftDeletedCertificatesOnDestroy purges a certificate after
                          deleting it. Defaults to false.
                        type: boolean
                      purgeSoftDeletedHardwareSecurityModuleKeysOnDestroy:
                        description: |-
                          PurgeSoftDeletedHardwareSecurityModuleKeysOnDestroy purges a managed
                          HSM's key after deleting it. Defaults to false.
                        type: boolean
                      purgeSoftDeletedHardwareSecurityModulesOnDestroy:
                        description: |-
                          PurgeSoftDeletedHardwareSecurityModulesOnDestroy purges a managed HSM
                          after deleting it. Defaults to false.
                        type: boolean
                      purgeSoftDeletedKeysOnDestroy:
                        description: |-
                          PurgeSoftDeletedKeysOnDestroy purges a key after deleting it. Defaults
                          to false.
                        type: boolean
                      purgeSoftDeletedSecretsOnDestroy:
                        description: |-
                          PurgeSoftDeletedSecretsOnDestroy purges a secret after deleting it.
                          Defaults to false.
                        type: boolean
                      recoverSoftDeletedCertificates:
                        description: |-
                          RecoverSoftDeletedCertificates recovers a soft-deleted certificate of
                          the same name instead of failing to create one. Defaults to false.
                        type: boolean
                      recoverSoftDeletedHardwareSecurityModuleKeys:
                        description: |-
                          RecoverSoftDeletedHardwareSecurityModuleKeys recovers a managed HSM's
                          soft-deleted key of the same name instead of failing to create one.
                          Defaults to false.
                        type: boolean
                      recoverSoftDeletedKeyVaults:
                        description: |-
                          RecoverSoftDeletedKeyVaults recovers a soft-deleted vault of the same
                          name instead of failing to create one. Defaults to false.
                        type: boolean
                      recoverSoftDeletedKeys:
                        description: |-
                          RecoverSoftDeletedKeys recovers a soft-deleted key of the same name
                          instead of failing to create one. Defaults to false.
                        type: boolean
                      recoverSoftDeletedSecrets:
                        description: |-
                          RecoverSoftDeletedSecrets recovers a soft-deleted secret of the same
                          name instead of failing to create one. Defaults to false.
                        type: boolean
                    type: object
                  logAnalyticsWorkspace:
                    description: LogAnalyticsWorkspace holds the switches of Log Analytics
                      workspaces.
                    properties:
                      permanentlyDeleteOnDestroy:
                        description: |-
                          PermanentlyDeleteOnDestroy deletes a workspace and its data with no
                          period of recovery. Defaults to false.
                        type: boolean
                      recoverSoftDeleted:
                        description: |-
                          RecoverSoftDeleted recovers a soft-deleted workspace of the same name,
                          with its data, instead of failing to create one. Defaults to false.
                        type: boolean
                    type: object
                  machineLearning:
                    description: MachineLearning holds the switches of machine learning
                      workspaces.
                    properties:
                      purgeSoftDeletedWorkspaceOnDestroy:
                        description: |-
                          PurgeSoftDeletedWorkspaceOnDestroy deletes a workspace with no period of
                          recovery, which frees its name. Defaults to false.
                        type: boolean
                    type: object
                  managedDisk:
                    description: ManagedDisk holds the switches of managed disks.
                    properties:
                      expandWithoutDowntime:
                        description: |-
                          ExpandWithoutDowntime grows an attached disk while its machine runs, where
                          Azure can. With false, the machine is always stopped for that. Defaults to
                          true.
                        type: boolean
                    type: object
                  netApp:
                    description: NetApp holds the switches of Azure NetApp Files.
                    properties:
                      deleteBackupsOnBackupVaultDestroy:
                        description: |-
                          DeleteBackupsOnBackupVaultDestroy deletes a backup vault's backups with it.
                          With false, a vault that holds any is not deleted. Defaults to false.
                        type: boolean
                      preventVolumeDestruction:
                        description: |-
                          PreventVolumeDestruction refuses to delete a Volume, which would take its
                          snapshots along and break its replication. Defaults to true.
                        type: boolean
                    type: object
                  postgreSQLFlexibleServer:
                    description: PostgreSQLFlexibleServer holds the switches of PostgreSQL
                      servers.
                    properties:
                      restartServerOnConfigurationValueChange:
                        description: |-
                          RestartServerOnConfigurationValueChange restarts a server when a
                          parameter that needs a restart changes. Defaults to true.
                        type: boolean
                    type: object
                  recoveryService:
                    description: |-
                      RecoveryService says what a deletion does to backups in a Recovery Services
                      vault.
                    properties:
                      purgeProtectedItemsFromVaultOnDestroy:
                        description: |-
                          PurgeProtectedItemsFromVaultOnDestroy deletes a vault's protected items,
                          and their recovery points, with it. Defaults to false.
                        type: boolean
                      vmBackupStopProtectionAndRetainDataOnDestroy:
                        description: |-
                          VMBackupStopProtectionAndRetainDataOnDestroy stops a machine's backups when
                          its BackupProtectedVM is deleted, and keeps the recovery points. With
                          false, they are deleted. Defaults to true.
                        type: boolean
                      vmBackupSuspendProtectionAndRetainDataOnDestroy:
                        description: |-
                          VMBackupSuspendProtectionAndRetainDataOnDestroy suspends the backups
                          instead, so that the recovery points expire as their policy says. It needs
                          an immutable vault, and goes before the switch that stops them. Defaults to
                          false.
                        type: boolean
                    type: object
                  recoveryServicesVault:
                    description: |-
                      RecoveryServicesVault holds the switches of soft-deleted backups in a
                      Recovery Services vault.
                    properties:
                      recoverSoftDeletedBackupProtectedVM:
                        description: |-
                          RecoverSoftDeletedBackupProtectedVM recovers a machine's soft-deleted
                          backups instead of failing to protect it. Defaults to false.
                        type: boolean
                    type: object
                  resourceGroup:
                    description: ResourceGroup holds the switches of resource groups.
                    properties:
                      preventDeletionIfContainsResources:
                        description: |-
                          PreventDeletionIfContainsResources refuses to delete a group that is not
                          empty. With false, Azure deletes all that it holds. Defaults to true.
                        type: boolean
                    type: object
                  resourceProviders:
                    description: ResourceProviders says which resource providers to
                      register.
                    properties:
                      register:
                        description: |-
                          Register lists further resource providers, such as
                          Microsoft.ContainerService.
                        items:
                          pattern: ^[A-Za-z0-9]+(\.[A-Za-z0-9]+)+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      registrations:
                        description: |-
                          Registrations names one of azurerm's sets of resource providers.
                          Defaults to none.
                        enum:
                        - none
                        - core
                        - extended
                        - all
                        type: string
                    type: object
                  serviceBus:
                    description: ServiceBus holds the switches of Service Bus.
                    properties:
                      autoDeleteSubscriptionDefaultRule:
                        description: |-
                          AutoDeleteSubscriptionDefaultRule deletes the rule $Default from a new
                          subscription, which then gets no message until it has another rule.
                          Defaults to false.
                        type: boolean
                    type: object
                  subscription:
                    description: Subscription holds the switches of subscriptions.
                    properties:
                      preventCancellationOnDestroy:
                        description: |-
                          PreventCancellationOnDestroy removes only the alias when a Subscription
                          is deleted. With false, the subscription is cancelled with all that it
                          holds. Defaults to true.
                        type: boolean
                    type: object
                  templateDeployment:
                    description: TemplateDeployment holds the switches of template
                      deployments.
                    properties:
                      deleteNestedItemsDuringDeletion:
                        description: |-
                          DeleteNestedItemsDuringDeletion deletes the resources that a resource
                          group's deployment has made with the deployment. Defaults to false.
                        type: boolean
                    type: object
                  virtualMachine:
                    description: VirtualMachine holds the switches of Linux and Windows
                      virtual machines.
                    properties:
                      deleteOSDiskOnDeletion:
                        description: |-
                          DeleteOSDiskOnDeletion deletes a machine's OS disk with it. Defaults to
                          false.
                        type: boolean
                      detachImplicitDataDiskOnDeletion:
                        description: |-
                          DetachImplicitDataDiskOnDeletion only detaches a data disk that was made
                          from a source when its object is deleted. With false, the disk is deleted.
                          Defaults to true.
                        type: boolean
                      skipShutdownAndForceDelete:
                        description: |-
                          SkipShutdownAndForceDelete deletes a machine without shutting it down, so
                          that its disks may lack the latest writes. Defaults to false.
                        type: boolean
                    type: object
                  virtualMachineScaleSet:
                    description: VirtualMachineScaleSet holds the switches of Linux
                      and Windows scale sets.
                    properties:
                      reimageOnManualUpgrade:
                        description: |-
                          ReimageOnManualUpgrade also resets the OS disk of each instance that is
                          rolled, if the upgrade mode is Manual. It needs rollInstancesWhenRequired.
                          Defaults to false.
                        type: boolean
                      rollInstancesWhenRequired:
                        description: |-
                          RollInstancesWhenRequired upgrades the running instances after an edit of
                          the image, size or the like, which restarts them. With false, that is left
                          to the upgrade mode. Defaults to false.
                        type: boolean
                      scaleToZeroBeforeDeletion:
                        description: |-
                          ScaleToZeroBeforeDeletion removes the instances before the scale set, so
                          that none is left to block the deletion of its subnet. Defaults to true.
                        type: boolean
                    type: object
                type: object
              ignoreChanges:
                description: |-
                  IgnoreChanges lists paths under spec.forProvider, such as tags.owner or
                  tags[cost.centre], that are sent on create and then keep Azure's value. It
                  adds to each object's annotation azure.upbound.io/ignore-changes.
                items:
                  maxLength: 1024
                  minLength: 1
                  type: string
                maxItems: 1000
                type: array
              metadataHost:
                description: |-
                  MetadataHost is the host, or host:port, that describes a custom cloud
                  at /metadata/endpoints. It takes the place of environment.
                type: string
              msiEndpoint:
                description: |-
                  MSIEndpoint is the URL that issues a managed identity's tokens. It
                  defaults to Azure's instance metadata service.
                type: string
              oidcTokenFilePath:
                description: |-
                  OIDCTokenFilePath is the file that holds the federated token of the
                  source OIDCTokenFile. It defaults to the pod's
                  AZURE_FEDERATED_TOKEN_FILE, and then to
                  /var/run/secrets/azure/tokens/azure-identity-token.
                type: string
              reconciliationPolicy:
                description: |-
                  ReconciliationPolicy tunes how the objects that use this configuration
                  are retried.
                properties:
                  exponentialFailureRateLimiter:
                    description: |-
                      ExponentialFailureRateLimiter sets the wait after a failure, which
                      doubles with each further one.
                    properties:
                      baseDelay:
                        description: BaseDelay is the wait after the first failure,
                          1s or more.
                        type: string
                        x-kubernetes-validations:
                        - message: baseDelay must be 1s or more
                          rule: duration(self) >= duration('1s')
                      maxDelay:
                        description: MaxDelay is the longest wait, 60s or more.
                        type: string
                        x-kubernetes-validations:
                        - message: maxDelay must be 60s or more
                          rule: duration(self) >= duration('60s')
                    type: object
                    x-kubernetes-validations:
                    - message: baseDelay cannot exceed maxDelay
                      rule: '!has(self.baseDelay) || !has(self.maxDelay) || duration(self.baseDelay)
                        <= duration(self.maxDelay)'
                type: object
              storageUseAzureAD:
                description: |-
                  StorageUseAzureAD signs in to Storage's data plane with this identity
                  instead of the account's keys.
                type: boolean
              subscriptionID:
                description: |-
                  SubscriptionID is the subscription that holds the resources. It
                  overrides the one in the credentials, so that one identity can serve
                  many subscriptions.
                type: string
              tenantID:
                description: |-
                  TenantID is the Microsoft Entra tenant. It overrides the one in the
                  credentials.
                type: string
            required:
            - credentials
            type: object
          status:
            default:
              observedGeneration: -1
            description: A Status says whether the credentials work and how many objects
              use them.
            properties:
              conditions:
                description: Conditions of the resource.
                items:
                  description: A Condition that may apply to a resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        LastTransitionTime is the last time this condition transitioned from one
                        status to another.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        A Message containing details about this condition's last transition from
                        one status to another, if any.
                      type: string
                    observedGeneration:
                      description: |-
                        ObservedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: A Reason for this condition's last transition from
                        one status to another.
                      type: string
                    status:
                      description: Status of this condition; is it currently True,
                        False, or Unknown?
                      type: string
                    type:
                      description: |-
                        Type of this condition. At most one of each condition type may apply to
                        a resource at any point in time.
                      type: string
                  required:
                  - lastTransitionTime
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                default: -1
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              users:
                description: Users of this provider configuration.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
