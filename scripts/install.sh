#!/usr/bin/env bash
# Builds xpazure and copies it to $BINDIR, or else to where `go install` would put it.
# With --with-plugin, azuread's plugin goes beside it.
set -euo pipefail
cd "$(dirname "$0")/.."

dir=${BINDIR:-$(go env GOBIN)}
if [[ -z $dir ]]; then
	gopath=$(go env GOPATH)
	dir=${gopath%%:*}/bin
fi
# Not every shell expands the tilde in `make install BINDIR=~/bin`.
if [[ $dir == \~ || $dir == \~/* ]]; then dir=$HOME${dir:1}; fi
if [[ $dir != /* ]]; then dir=$PWD/$dir; fi

# The build is long, so this comes first.
if ! mkdir -p "$dir" || [[ ! -w $dir ]]; then
	echo "cannot write to $dir: choose another folder, as in: make install BINDIR=~/.local/bin" >&2
	exit 1
fi

# A checkout of a release's tag builds that version.
version=${VERSION:-$(git -c versionsort.suffix=- tag --points-at HEAD --sort=version:refname 2>/dev/null |
	grep -Ex 'v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?' | tail -n 1 || true)}

platform=$(go env GOHOSTOS)/$(go env GOHOSTARCH)

echo "The first build compiles azurerm, which takes up to 25 minutes on two cores. Later builds reuse that."
make build MEMBERS= CLI=xpazure PLATFORMS="$platform" ${version:+"VERSION=$version"}
if [[ ! bin/xpazure -ef $dir/xpazure ]]; then install -m 755 bin/xpazure "$dir/xpazure"; fi
echo "Installed $dir/xpazure"
if [[ ${1:-} == --with-plugin ]]; then
	scripts/place.sh azuread "$platform" "$dir"
	echo "Installed azuread's plugin beside it. Move them together."
fi

found=$(command -v xpazure || true)
if [[ ! $found -ef $dir/xpazure ]]; then
	if [[ -z $found ]]; then echo "$dir is not on your PATH."; else echo "Your PATH finds $found instead."; fi
	# shellcheck disable=SC2016 # The user's shell expands it.
	printf 'Add this to the profile of your shell:\n  export PATH=%q:"$PATH"\n' "$dir"
fi
