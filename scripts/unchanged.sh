#!/usr/bin/env bash
# Runs a command, and fails if it changes, adds or removes a file that git doesn't ignore.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

snapshot() (
	export GIT_INDEX_FILE=$work/index
	git add --all && git write-tree
)

before=$(snapshot)
"$@"
if ! git --no-pager diff --stat --exit-code "$before" "$(snapshot)"; then
	echo "These files were stale. Commit them as \`$*\` has now written them." >&2
	exit 1
fi
