name: Set up
description: Installs Go and micromamba, and restores what earlier runs compiled.
inputs:
  cache:
    description: Names the build cache. Jobs that compile the same code share one.
    default: linux/amd64
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: go.mod
        cache: false
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/go-build
          ~/.cache/provider-azure
          ~/go/pkg/mod
        key: go-${{ inputs.cache }}-${{ hashFiles('**/go.sum', 'scripts/tools.sh') }}-${{ github.job }}
        restore-keys: go-${{ inputs.cache }}-
