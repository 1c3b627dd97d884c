# docs/real-azure.md says what the environment "azure" must hold.
name: Real Azure

on:
  workflow_dispatch:
    inputs:
      examples:
        description: Files under examples/, separated by spaces. They make real resources, which cost money.
        type: string
        required: true
        default: examples/storage-blobs.yaml

permissions:
  contents: read

concurrency: real-azure

jobs:
  lives:
    runs-on: ubuntu-24.04
    environment: azure
    timeout-minutes: 360
    env:
      RUN_NAME: github-${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # make hands the names to a shell, so nothing but plain paths may get past this.
      - name: Check the examples' names
        env:
          CHOSEN: ${{ inputs.examples }}
        run: |
          file='examples(/[a-z0-9][a-z0-9-]*)+\.yaml'
          if [[ ! "$CHOSEN" =~ ^\ *$file(\ +$file)*\ *$ ]]; then
            echo "Name files such as examples/redis.yaml, separated by spaces." >&2
            exit 1
          fi
      - uses: ./.github/actions/setup
      - name: Write the credentials
        id: credentials
        env:
          DOCUMENT: ${{ secrets.AZURE_TRIAL_CREDENTIALS }}
        run: |
          umask 077
          printf '%s' "${DOCUMENT:?the environment lacks the secret AZURE_TRIAL_CREDENTIALS}" >"$RUNNER_TEMP/azure.json"
      - name: Take the examples through their lives
        timeout-minutes: 280
        env:
          CHOSEN: ${{ inputs.examples }}
        run: exec make real-azure CREDENTIALS="$RUNNER_TEMP/azure.json" RUN="$RUN_NAME" EXAMPLES="$CHOSEN"
      # A step that is cancelled is killed before its own clean-up can end.
      - name: Clean up
        if: always() && steps.credentials.outcome == 'success'
        run: make real-azure-clean-up CREDENTIALS="$RUNNER_TEMP/azure.json" RUN="$RUN_NAME"
      - name: Remove the credentials
        if: always()
        run: rm -f "$RUNNER_TEMP/azure.json"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: logs-${{ github.run_attempt }}
          path: .cache/real-azure
          include-hidden-files: true
          if-no-files-found: ignore
          retention-days: 7
