# Run through `make lint`, which keeps the linters that analyse dependencies
# away from the packages that import azurerm.
version: "2"

run:
  timeout: 30m

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilerr
    - nolintlint
    - nosprintfhostport
    - predeclared
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        # What a kind and an object are.
        model:
          list-mode: lax
          files: ["**/internal/model/**", "!$test"]
          deny: &project
            - {pkg: github.com/providerazure/provider-azure/internal/, desc: "it is not below this layer; see docs/architecture.md"}
            - {pkg: github.com/providerazure/provider-azure/config, desc: "it is not below this layer; see docs/architecture.md"}
          allow:
            - github.com/providerazure/provider-azure/internal/model/
        # Signing in, and requests.
        azure:
          list-mode: lax
          files: ["**/internal/azure/**", "!$test"]
          deny: *project
          allow:
            - github.com/providerazure/provider-azure/internal/model/
            - github.com/providerazure/provider-azure/internal/azure/
        # The ways to run a Terraform resource.
        driver:
          list-mode: lax
          files: ["**/internal/driver/**", "!$test"]
          deny: *project
          allow:
            - github.com/providerazure/provider-azure/internal/model/
            - github.com/providerazure/provider-azure/internal/azure/
            - github.com/providerazure/provider-azure/internal/driver
        # It knows drivers only by their interface.
        reconcile:
          list-mode: lax
          files: ["**/internal/reconcile/**", "!$test"]
          deny: *project
          allow:
            - github.com/providerazure/provider-azure/internal/model/
            - github.com/providerazure/provider-azure/internal/driver$
            - github.com/providerazure/provider-azure/internal/reconcile
        # It is given its kinds and its driver by a main.
        controller:
          list-mode: lax
          files: ["**/internal/controller/**", "!$test"]
          deny: *project
          allow:
            - github.com/providerazure/provider-azure/internal/model/
            - github.com/providerazure/provider-azure/internal/azure/
            - github.com/providerazure/provider-azure/internal/driver$
            - github.com/providerazure/provider-azure/internal/reconcile
            - github.com/providerazure/provider-azure/internal/controller
        # It has none of the controller's loop. It checks manifests against the CRDs that the generator would write.
        xpazure:
          list-mode: lax
          files: ["**/internal/xpazure/**", "!$test"]
          deny: *project
          allow:
            - github.com/providerazure/provider-azure/internal/model/
            - github.com/providerazure/provider-azure/internal/azure/
            - github.com/providerazure/provider-azure/internal/driver$
            - github.com/providerazure/provider-azure/internal/reconcile
            - github.com/providerazure/provider-azure/internal/controller/references$
            - github.com/providerazure/provider-azure/internal/controller/secrets$
            - github.com/providerazure/provider-azure/internal/generator/crd$
            - github.com/providerazure/provider-azure/internal/xpazure/
            - github.com/providerazure/provider-azure/config/catalog$
            - github.com/providerazure/provider-azure/config/dropped$
            - github.com/providerazure/provider-azure/config/conventions$
        # It must compile while its output does not.
        generator:
          list-mode: lax
          files: ["**/internal/generator/**", "!$test"]
          deny: *project
          allow:
            - github.com/providerazure/provider-azure/internal/model/
            - github.com/providerazure/provider-azure/internal/driver$
            - github.com/providerazure/provider-azure/internal/driver/sdk$
            - github.com/providerazure/provider-azure/internal/generator
            - github.com/providerazure/provider-azure/config/conventions$
        # It makes a whole provider of one plugin, and links nothing of Azure's kinds.
        standalone:
          list-mode: lax
          files: ["**/internal/standalone/**", "!$test"]
          deny: *project
          allow:
            - github.com/providerazure/provider-azure/internal/model/
            - github.com/providerazure/provider-azure/internal/driver/plugin$
            - github.com/providerazure/provider-azure/internal/controller/provider$
            - github.com/providerazure/provider-azure/internal/generator/crd$
            - github.com/providerazure/provider-azure/internal/generator/plugged$
        # It runs before azurerm is compiled.
        prune:
          list-mode: lax
          files: ["**/internal/prune/**", "!$test"]
          deny: *project
        # No member imports another.
        member:
          list-mode: lax
          files: ["**/config/*/*.go", "!**/config/catalog/**", "!$test"]
          deny: *project
          allow:
            - github.com/providerazure/provider-azure/internal/model/
            - github.com/providerazure/provider-azure/config/conventions$
        steps:
          list-mode: lax
          files: ["**/internal/reconcile/*/*.go", "!$test"]
          deny:
            - {pkg: context, desc: "a step is pure; ask for evidence instead"}
            - {pkg: net, desc: "a step is pure; ask for evidence instead"}
            - {pkg: sigs.k8s.io/controller-runtime, desc: "a step is pure; ask for evidence instead"}
        terraform:
          list-mode: lax
          files: [$all, "!**/internal/driver/{sdk,plugin,tf,contract}/**", "!**/internal/azurerm/**", "!**/internal/generator/**"]
          deny:
            - {pkg: github.com/hashicorp/terraform-plugin, desc: "no Terraform type crosses internal/driver"}
            - {pkg: github.com/hashicorp/go-cty, desc: "no Terraform type crosses internal/driver"}
        azurerm:
          list-mode: lax
          files: ["**/internal/**", "**/config/**", "!**/internal/azurerm/**", "!**/internal/driver/bridge/**"]
          deny:
            - {pkg: github.com/hashicorp/terraform-provider-azurerm, desc: "it takes many minutes to compile; go through internal/driver/bridge"}
    misspell:
      ignore-rules: [hdinsight] # An Azure service.
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: lax
    presets:
      - std-error-handling
    rules:
      # A test tells one story from start to end.
      - path: _test\.go
        linters: [gocognit, unparam]
      # Declarations and their fixtures read as a language of their own.
      - path: (^|/)(config(/[a-z]+)?|internal/generator(/derive)?)/[^/]+$
        text: should not use dot imports
        linters: [revive, staticcheck]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/providerazure/provider-azure

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
