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
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - id: select
        run: |
          members=$(make affected BASE="$BASE_SHA")
          echo "members=$members" >>"$GITHUB_OUTPUT"

  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - run: make --keep-going check-generated lint check-api test-unit

  member:
    needs: select
    if: needs.select.outputs.members != '[]'
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        member: ${{ fromJSON(needs.select.outputs.members) }}
    env:
      MEMBER: ${{ matrix.member }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: make package MEMBERS="$MEMBER"
      - run: make test-members MEMBERS="$MEMBER"

  # What affects the family package affects every installation.
  family:
    needs: select
    if: contains(fromJSON(needs.select.outputs.members), 'config')
    uses: ./.github/workflows/main.yml
