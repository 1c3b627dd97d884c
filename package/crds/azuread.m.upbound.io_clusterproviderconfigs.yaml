---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: (devel)
  name: clusterproviderconfigs.azuread.m.upbound.io
spec:
  group: azuread.m.upbound.io
  names:
    categories:
    - crossplane
    - provider
    - azuread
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
          reach Microsoft Entra.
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
            description: |-
              An EntraSpec says who the provider is in Microsoft Entra. It is the part of a
              Spec that is not about subscriptions.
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
              deletionProtection:
                description: |-
                  DeletionProtection makes a deleted object wait and delete nothing, unless
                  its annotation azure.upbound.io/deletion-protection is "false".
                type: boolean
              dryRun:
                description: |-
                  DryRun has each object report what it would change, and write nothing to
                  Entra. A deleted object waits.
                type: boolean
              environment:
                description: |-
                  Environment is the Azure cloud: public (the default), usgovernment or
                  china.
                type: string
              ignoreChanges:
                description: |-
                  IgnoreChanges lists paths under spec.forProvider, such as owners, that are
                  sent on create and then keep Entra's value. It adds to each object's
                  annotation azure.upbound.io/ignore-changes.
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
              tenantID:
                description: |-
                  TenantID is the Microsoft Entra tenant that holds the resources. It
                  overrides the one in the credentials.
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
