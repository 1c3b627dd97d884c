name: Pull request

on: pull_request

permissions:
  contents: read

concurrency:
  group: pull-request-${{ github.ref }}
  cancel-in-progress: true

env:
  BASE_SHA: ${{ github.event.pull_request.base.sha }}

jobs:
  select:
    runs-on: ubuntu-24.04
    outputs:
      members: ${{ steps.select.outputs.members }}
      batches: ${{ steps.select.outputs.batches }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - id: select
        run: |
          members=$(make affected BASE="$BASE_SHA")
          batches=$(make batches MEMBERS="$(jq --raw-output 'join(" ")' <<<"$members")")
          printf '%s\n' "members=$members" "batches=$batches" >>"$GITHUB_OUTPUT"

  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - run: make --keep-going check-generated lint check-api test-unit

  lives:
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - run: make test-touched BASE="$BASE_SHA" SAMPLE=12

  members:
    needs: select
    if: needs.select.outputs.batches != '[]'
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        batch: ${{ fromJSON(needs.select.outputs.batches) }}
    env:
      BATCH: ${{ matrix.batch }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: make package MEMBERS="$BATCH" CLI=
      - run: make test-members MEMBERS="$BATCH"

  # What affects the family package affects every installation.
  family:
    needs: select
    if: contains(fromJSON(needs.select.outputs.members), 'config')
    uses: ./.github/workflows/main.yml
