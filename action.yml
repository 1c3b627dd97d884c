name: xpazure
description: Check Crossplane's Azure manifests, and show in the pull request what merging them would do to Azure.

inputs:
  files:
    description: Manifests, or folders of them, one on each line. They are relative to the repository's root.
  kustomize:
    description: Kustomize folders, one on each line.
  strict:
    description: Fail on a warning of the check too.
    default: "true"
  plan:
    description: Plan after the check. That needs an identity in Azure.
    default: "true"
  base:
    description: The commit whose manifests are applied now. What only it has is shown as deleted. Empty for none.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on-destroy:
    description: Fail if the plan deletes or replaces a resource, or rebuilds a node pool.
    default: "true"
  plan-args:
    description: Further arguments of xpazure plan, one on each line.
  client-id:
    description: The application or managed identity that trusts this workflow's federated token.
  tenant-id:
    description: Its tenant.
  subscription-id:
    description: The subscription, for configurations that name none.
  comment:
    description: Keep the plan in one comment of the pull request.
    default: "true"
  title:
    description: Tells this step's comment from those of other steps.
    default: xpazure
  version:
    description: The release of xpazure, which should be that of your providers. By default it is the action's own tag.
  install:
    description: Download that release. Otherwise xpazure must be on the PATH.
    default: "true"
  token:
    description: The token with which to download and to comment.
    default: ${{ github.token }}

outputs:
  changes:
    description: '"true" if the plan has changes, or anything unknown.'
    value: ${{ steps.review.outputs.changes }}
  destroys:
    description: '"true" if the plan destroys data.'
    value: ${{ steps.review.outputs.destroys }}
  report:
    description: The path of the plan, in Markdown.
    value: ${{ steps.review.outputs.report }}

# Inputs reach the scripts as variables, so none is ever read as shell.
runs:
  using: composite
  steps:
    - if: inputs.install == 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/gitops/github/install.sh"'
      env:
        GH_TOKEN: ${{ inputs.token }}
        INPUT_VERSION: ${{ inputs.version || github.action_ref }}
        RELEASES: ${{ github.action_repository }}
    - id: review
      shell: bash
      run: '"$GITHUB_ACTION_PATH/gitops/github/review.sh"'
      env:
        GH_TOKEN: ${{ inputs.token }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_KUSTOMIZE: ${{ inputs.kustomize }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON_DESTROY: ${{ inputs.fail-on-destroy }}
        INPUT_PLAN_ARGS: ${{ inputs.plan-args }}
        INPUT_CLIENT_ID: ${{ inputs.client-id }}
        INPUT_TENANT_ID: ${{ inputs.tenant-id }}
        INPUT_SUBSCRIPTION_ID: ${{ inputs.subscription-id }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TITLE: ${{ inputs.title }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
