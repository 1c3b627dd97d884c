#!/usr/bin/env bash
# The action's first step: puts a release of xpazure on the job's PATH.
set -euo pipefail

fail() {
	echo "::error::$1"
	exit 1
}

[[ $INPUT_VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || fail "Use the action at a release's tag, or set its input version to one, such as v1.0.0."
case "$RUNNER_OS/$RUNNER_ARCH" in
Linux/X64) archive=xpazure_${INPUT_VERSION}_linux_amd64.tar.gz ;;
Linux/ARM64) archive=xpazure_${INPUT_VERSION}_linux_arm64.tar.gz ;;
*) fail "A release has xpazure only for Linux on X64 and ARM64." ;;
esac

cd "$(mktemp -d "$RUNNER_TEMP/xpazure.XXXXXX")"
gh release download "$INPUT_VERSION" --repo "$RELEASES" --pattern "$archive" --pattern "checksums_$INPUT_VERSION.txt"
sha256sum --check --ignore-missing --quiet "checksums_$INPUT_VERSION.txt"
tar -xzf "$archive"
pwd >>"$GITHUB_PATH"
