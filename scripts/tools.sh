#!/usr/bin/env bash
# Prints the folder that holds a tool, after installing it in the user's cache
# if it is not there yet. Every clone shares that cache.
set -euo pipefail

KUBERNETES=1.34.3
GOLANGCI_LINT=2.12.2
ACTIONLINT=1.7.12
COSIGN=3.0.4
JQ=1.8.1
MOTO=5.1.22
MOTO_SHA256=1829b4617fe59707d5ce0352ee1d254db6bd9352e05c5b8c29b92cd254ef9e8d

cache=${XDG_CACHE_HOME:-$HOME/.cache}/provider-azure

has_conda() { command -v micromamba >/dev/null; }

# Each installer fills $1/bin.
from_conda() { micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"; }
from_go() { GOBIN=$1/bin go install "$2"; }
needs_conda() {
	has_conda && return
	echo "Error: $1 comes from conda-forge. Install micromamba (https://mamba.readthedocs.io), and put it on your PATH." >&2
	return 1
}
# plugin_from_conda ROOT PACKAGE [CONDA'S PLATFORM]. A plugin's checksum is checked wherever it is run or packaged.
plugin_from_conda() {
	needs_conda "the plugin ${2%%=*}"
	from_conda "$1" --platform "${3:-linux-64}" --no-deps "$2"
	mkdir -p "$1/bin" && find "$1/plugins" -type f -exec ln {} "$1/bin" \;
}
# micromamba holds what it downloads against the checksum that it records.
moto_from_conda() {
	needs_conda moto
	from_conda "$1" "moto=$MOTO"
	grep -q "\"sha256\": *\"$MOTO_SHA256\"" "$1/conda-meta/moto-$MOTO-"*.json ||
		{ echo "Error: moto $MOTO does not have the SHA-256 checksum $MOTO_SHA256." >&2 && return 1; }
}
# Of a whole C library, only the dynamic loader is kept.
loader_from_conda() {
	needs_conda "the plugin's loader"
	from_conda "$1/all" --platform "$3" --no-deps "$2"
	mkdir "$1/bin" && cp -L "$1"/all/*/sysroot/lib64/ld-linux-*.so.? "$1/bin/ld.so"
	rm -rf "$1/all"
}
conda_platform() {
	case $1 in
	linux/amd64) echo linux-64 ;;
	linux/arm64) echo linux-aarch64 ;;
	darwin/amd64) echo osx-64 ;;
	darwin/arm64) echo osx-arm64 ;;
	*) echo "Error: unknown platform \"$1\"; give one such as linux/amd64." >&2 && return 1 ;;
	esac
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
	# conda-forge may build a version again, under the next number and with another checksum.
	build=0
	platform=$(conda_platform "${2:-$(go env GOHOSTOS)/$(go env GOHOSTARCH)}")
	cached "azuread-$version-$build-$platform" plugin_from_conda "terraform-provider-azuread=$version=*_$build" "$platform"
	;;
loader)
	# release/internal/xpkg/loader.go has its checksum.
	version=2.28 build=9
	platform=$(conda_platform "${2:-}")
	cached "loader-$version-$build-$platform" loader_from_conda "sysroot_$platform=$version=*_$build" "$platform"
	;;
aws)
	version=$(sed -n 's/.*"terraform-provider-aws_v\([^"]*\)".*/\1/p' "$(dirname "$0")/../examples/plugins/dynamodb/main.go")
	cached "aws-$version" plugin_from_conda "terraform-provider-aws=$version"
	;;
moto) cached "moto-$MOTO" moto_from_conda ;;
jq) needs_conda jq && cached "jq-$JQ" from_conda "jq=$JQ" ;;
cosign) go_tool cosign "$COSIGN" github.com/sigstore/cosign/v3/cmd/cosign ;;
*)
	echo "usage: $0 kubernetes|golangci-lint|actionlint|cosign|azuread [<os>/<arch>]|loader <os>/<arch>|aws|moto|jq" >&2
	exit 2
	;;
esac
