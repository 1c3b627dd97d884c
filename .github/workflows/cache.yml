# The only workflow that saves a cache. It runs on main, whose caches every
# branch and tag can restore. Each cache is compiled from nothing and links
# nothing, so it holds no stale entry and no executable.
name: Cache

on:
  push:
    branches: [main]
  # A cache's key holds the week, and GitHub drops one that is unused for a week.
  schedule:
    - cron: "17 0 * * 1"

permissions:
  contents: read

concurrency: cache

jobs:
  compile:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: ubuntu-24.04, tests: true}
          - {runner: ubuntu-24.04-arm, tests: false}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    permissions:
      actions: write
      contents: read
    steps:
      - uses: actions/checkout@v4
      - id: setup
        uses: ./.github/actions/setup
        with:
          restore: "false"
      - if: steps.setup.outputs.current != 'true'
        run: make compile
      - if: steps.setup.outputs.current != 'true' && matrix.tests
        run: make compile-crossplane
      - if: steps.setup.outputs.current != 'true'
        uses: actions/cache/save@v4
        with:
          path: |
            ~/.cache/go-build
            ~/go/pkg/mod/cache/download
          key: ${{ steps.setup.outputs.key }}
      - name: Keep only the newest cache of this platform
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh cache list --key "go-$RUNNER_ARCH-" --ref "$GITHUB_REF" --sort created_at --order desc --json id --jq '.[1:][].id' |
            xargs --no-run-if-empty --max-args=1 gh cache delete
