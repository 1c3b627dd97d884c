#!/usr/bin/env bash
# place.sh azuread|loader <os>/<arch> FOLDER puts what tools.sh fetches for a platform into a folder.
set -euo pipefail

from=$("$(dirname "$0")/tools.sh" "$1" "$2")
mkdir -p "$3"
for file in "$from"/*; do
	# One that is right is left alone, as a test may be about to start it.
	cmp -s "$file" "$3/${file##*/}" || install -m 755 "$file" "$3/"
done
