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
      - name: Allow the user namespace that the Crossplane test runs in
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
