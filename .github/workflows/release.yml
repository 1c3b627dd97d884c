name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

concurrency: release-${{ github.ref }}

jobs:
  checks:
    uses: ./.github/workflows/main.yml

  plan:
    runs-on: ubuntu-24.04
    outputs:
      batches: ${{ steps.plan.outputs.batches }}
      registry: ${{ steps.plan.outputs.registry }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - run: make check-tag check-api VERSION="$GITHUB_REF_NAME"
      - id: plan
        run: |
          batches=$(make batches)
          printf '%s\n' "batches=$batches" "registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" >>"$GITHUB_OUTPUT"

  # Each platform is built on a runner of its own sort. Packaging runs the
  # generator, so a cross build would need azurerm compiled for both on one disk.
  # A batch leaves azuread out where its plugin is not pinned, and so does the push.
  package:
    needs: plan
    strategy:
      matrix:
        batch: ${{ fromJSON(needs.plan.outputs.batches) }}
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      BATCH: ${{ matrix.batch }}
      REGISTRY: ${{ needs.plan.outputs.registry }}
      VERSION: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: make package MEMBERS="$BATCH" CLI= SCHEMAS=
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ strategy.job-index }}
          path: dist/provider-*
          compression-level: 0
          if-no-files-found: error
          overwrite: true
          retention-days: 7

  cli:
    needs: plan
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, schemas: "yes"}
          - {runner: ubuntu-24.04-arm, schemas: ""}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      REGISTRY: ${{ needs.plan.outputs.registry }}
      VERSION: ${{ github.ref_name }}
      WITH_SCHEMAS: ${{ matrix.schemas }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: make package MEMBERS= CLI=xpazure SCHEMAS="$WITH_SCHEMAS"
      - uses: actions/upload-artifact@v4
        with:
          name: cli-${{ strategy.job-index }}
          path: |
            dist/xpazure_*
            dist/schemas_*
            dist/admission_*
            dist/kustomize_*
          compression-level: 0
          if-no-files-found: error
          overwrite: true
          retention-days: 7

  publish:
    needs: [checks, plan, package, cli]
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: write
      id-token: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      PLATFORMS: linux/amd64 linux/arm64
      REGISTRY: ${{ needs.plan.outputs.registry }}
      VERSION: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
      # The disk is for the packages, and this job compiles nothing of azurerm.
      - uses: ./.github/actions/setup
        with:
          restore: "false"
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: docker login "${REGISTRY%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
      - run: make push
      - run: make sign
      - run: make tag
      - run: make announce
