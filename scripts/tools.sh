#!/usr/bin/env bash
# Prints the folder that holds a tool, after installing it in the user's cache
# if it is not there yet. Every clone shares that cache.
set -euo pipefail

KUBERNETES=1.34.3
GOLANGCI_LINT=2.12.2
ACTIONLINT=1.7.12
COSIGN=3.0.4
MOTO=5.1.22
MOTO_SHA256=1829b4617fe59707d5ce0352ee1d254db6bd9352e05c5b8c29b92cd254ef9e8d

cache=${XDG_CACHE_HOME:-$HOME/.cache}/provider-azure

has_conda() { command -v micromamba >/dev/null; }

# Each installer fills $1/bin.
from_conda() { micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"; }
from_go() { GOBIN=$1/bin go install "$2"; }
# A plugin is for Linux on amd64 whatever fetches it, and its checksum is checked wherever it is run or packaged.
plugin_from_conda() {
	has_conda || { echo "Error: the plugin $2 comes from conda-forge. Install micromamba." >&2 && return 1; }
	from_conda "$1" --platform linux-64 --no-deps "$2"
	mkdir -p "$1/bin" && find "$1/plugins" -type f -exec ln {} "$1/bin" \;
}
# micromamba holds what it downloads against the checksum that it records.
moto_from_conda() {
	has_conda || { echo "Error: moto comes from conda-forge. Install micromamba." >&2 && return 1; }
	from_conda "$1" "moto=$MOTO"
	grep -q "\"sha256\": *\"$MOTO_SHA256\"" "$1/conda-meta/moto-$MOTO-"*.json ||
		{ echo "Error: moto $MOTO does not have the SHA-256 checksum $MOTO_SHA256." >&2 && return 1; }
}
from_envtest() {
	local assets
	assets=$(go run sigs.k8s.io/controller-runtime/tools/setup-envtest@release-0.23 use "${KUBERNETES%.*}.x" --print path)
	mkdir "$1" && ln -s "$assets" "$1/bin"
}

# cached NAME INSTALLER ARGUMENT... The link appears last, so that an
# interrupted or concurrent installation is never used.
cached() {
	local link=$cache/$1 installer=$2 work
	shift 2
	if [[ ! -d $link ]]; then
		echo "Installing $link" >&2
		mkdir -p "$cache"
		work=$(mktemp -d "$link.XXXXXX")
		"$installer" "$work/root" "$@" >&2
		ln -sfn "$work/root/bin" "$link"
	fi
	echo "$link"
}

# go_tool NAME VERSION PACKAGE
go_tool() {
	if has_conda; then
		cached "$1-$2" from_conda "$1=$2"
	else
		cached "$1-$2" from_go "$3@v$2"
	fi
}

case ${1:-} in
kubernetes)
	if [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
		echo "$KUBEBUILDER_ASSETS"
	elif has_conda; then
		cached "kubernetes-$KUBERNETES" from_conda "kubernetes-server=$KUBERNETES" "kubernetes-client=$KUBERNETES" etcd
	else
		cached "envtest-${KUBERNETES%.*}" from_envtest
	fi
	;;
golangci-lint) go_tool golangci-lint "$GOLANGCI_LINT" github.com/golangci/golangci-lint/v2/cmd/golangci-lint ;;
actionlint) go_tool actionlint "$ACTIONLINT" github.com/rhysd/actionlint/cmd/actionlint ;;
azuread)
	version=$(sed -n 's/.*"terraform-provider-azuread", Version: "\([^"]*\)".*/\1/p' "$(dirname "$0")/../internal/model/family/plugin.go")
	cached "azuread-$version" plugin_from_conda "terraform-provider-azuread=$version"
	;;
aws)
	version=$(sed -n 's/.*"terraform-provider-aws_v\([^"]*\)".*/\1/p' "$(dirname "$0")/../examples/plugins/dynamodb/main.go")
	cached "aws-$version" plugin_from_conda "terraform-provider-aws=$version"
	;;
moto) cached "moto-$MOTO" moto_from_conda ;;
cosign) go_tool cosign "$COSIGN" github.com/sigstore/cosign/v3/cmd/cosign ;;
*)
	echo "usage: $0 kubernetes|golangci-lint|actionlint|cosign|azuread|aws|moto" >&2
	exit 2
	;;
esac
