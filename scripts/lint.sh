#!/usr/bin/env bash
# Lints all written code and the workflows, and reports every finding before it fails.
set -euo pipefail
cd "$(dirname "$0")/.."

# Its cache holds findings under the paths of the clone that made them, where another clone's exclusions don't match.
export GOLANGCI_LINT_CACHE=$PWD/.cache/golangci-lint
golangci=$(scripts/tools.sh golangci-lint)/golangci-lint
actionlint=$(scripts/tools.sh actionlint)/actionlint
light=$(scripts/packages.sh light)
heavy=$(scripts/packages.sh heavy)
apis=$(cd apis && find . -name '*.go' ! -name 'zz_*' | sed 's,/[^/]*$,,' | sort -u)

# internal/azurerm builds only with the root module's requirements, so lint them as one workspace.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
GOWORK=$work/go.work go work init "$PWD" "$PWD/internal/azurerm"

status=0
# shellcheck disable=SC2086 # Each folder is an argument.
{
	"$golangci" run --allow-serial-runners $light || status=1
	# The other linters would analyse all of azurerm.
	GOWORK=$work/go.work "$golangci" run --allow-serial-runners --fast-only $heavy || status=1
	(cd apis && "$golangci" run --allow-serial-runners $apis) || status=1
}
(cd release && "$golangci" run --allow-serial-runners ./...) || status=1
"$actionlint" || status=1
exit $status
