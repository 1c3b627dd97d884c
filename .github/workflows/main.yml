name: All checks

on:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  all:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - run: .ci/run
        env:
          # Where main was before a push. Without it, the base is where the commit left main.
          BASE: ${{ github.event_name == 'push' && github.ref_type == 'branch' && !github.event.created && !github.event.forced && github.event.before || '' }}
