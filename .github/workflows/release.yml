name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/main.yml

  plan:
    runs-on: ubuntu-24.04
    outputs:
      members: ${{ steps.plan.outputs.members }}
      registry: ${{ steps.plan.outputs.registry }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - run: make check-api VERSION="$GITHUB_REF_NAME"
      - id: plan
        run: |
          members=$(jq --compact-output 'map(.name)' package/members.json)
          echo "members=$members" >>"$GITHUB_OUTPUT"
          echo "registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" >>"$GITHUB_OUTPUT"

  package:
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      matrix:
        member: ${{ fromJSON(needs.plan.outputs.members) }}
        platform: [linux/amd64, linux/arm64]
    env:
      MEMBER: ${{ matrix.member }}
      PLATFORMS: ${{ matrix.platform }}
      REGISTRY: ${{ needs.plan.outputs.registry }}
      VERSION: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
        with:
          cache: ${{ matrix.platform }}
      - run: make package MEMBERS="$MEMBER"
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ strategy.job-index }}
          path: dist/provider-*
          compression-level: 0

  cli:
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      matrix:
        platform: [linux/amd64, linux/arm64]
    env:
      PLATFORMS: ${{ matrix.platform }}
      REGISTRY: ${{ needs.plan.outputs.registry }}
      VERSION: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
        with:
          cache: ${{ matrix.platform }}
      - run: make package MEMBERS= CLI=xpazure
      - uses: actions/upload-artifact@v4
        with:
          name: cli-${{ strategy.job-index }}
          path: dist/xpazure_*
          compression-level: 0

  publish:
    needs: [checks, plan, package, cli]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      PLATFORMS: linux/amd64 linux/arm64
      REGISTRY: ${{ needs.plan.outputs.registry }}
      VERSION: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: docker login "${REGISTRY%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
      - run: make checksums push
      - run: |
          gh release view "$VERSION" || gh release create "$VERSION" --verify-tag --generate-notes
          gh release upload "$VERSION" --clobber dist/*
