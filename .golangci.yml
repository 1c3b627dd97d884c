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
    - durationcheck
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
      - path: (^|/)(config|internal/(derive|generator))/[^/]+$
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
