name: Set up
description: Installs Go and micromamba, and restores what the Cache workflow compiled on main.
inputs:
  restore:
    description: With "false" the job starts with nothing compiled, and learns only whether the cache is there.
    default: "true"
outputs:
  key:
    description: The key that the cache should have now.
    value: ${{ steps.cache.outputs.cache-primary-key }}
  current:
    description: It is "true" if a cache has that key.
    value: ${{ steps.cache.outputs.cache-hit }}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: go.mod
        cache: false
    # It fetches azuread's plugin, which generating, packaging and testing need, and the tests' tools.
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - name: Allow the user namespaces that tests run in
      shell: bash
      run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    # What is compiled and its modules take 10 GB of the 14 that a runner promises.
    - name: Remove SDKs that no job uses
      if: runner.environment == 'github-hosted'
      shell: bash
      run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
    - id: week
      shell: bash
      run: date --utc +week=%G-%V >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        # A cache is found only under the paths that cache.yml saved it with.
        path: |
          ~/.cache/go-build
          ~/go/pkg/mod/cache/download
        key: go-${{ runner.arch }}-${{ steps.week.outputs.week }}-${{ hashFiles('**/go.mod', '**/go.sum') }}
        restore-keys: go-${{ runner.arch }}-
        lookup-only: ${{ inputs.restore != 'true' }}
    # The first Go command would delete the entries that look unused for five days.
    - name: Mark the restored entries as used
      if: inputs.restore == 'true' && steps.cache.outputs.cache-matched-key != ''
      shell: bash
      run: find ~/.cache/go-build -type f -exec touch {} +
