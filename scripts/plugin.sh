#!/usr/bin/env bash
# plugin.sh <os>/<arch> FOLDER puts azuread's plugin for a platform into a folder.
set -euo pipefail

from=$("$(dirname "$0")/tools.sh" azuread "$1")
mkdir -p "$2"
for file in "$from"/*; do
	# One that is right is left alone, as a test may be about to start it.
	cmp -s "$file" "$2/${file##*/}" || install -m 755 "$file" "$2/"
done
