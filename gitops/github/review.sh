#!/usr/bin/env bash
# The action's second step: checks the manifests, plans them against the base, and comments. action.yml describes the inputs.
set -euo pipefail

# A misspelt word must not switch a guard off.
for name in STRICT PLAN FAIL_ON_DESTROY COMMENT; do
	variable=INPUT_$name input=${name,,}
	if [[ ${!variable} != true && ${!variable} != false ]]; then
		echo "::error::The input ${input//_/-} must be true or false."
		exit 1
	fi
done

# lines TEXT prints those that are not blank, without the space around them.
lines() { sed -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//' -e '/^$/d' <<<"$1"; }
mapfile -t files < <(lines "$INPUT_FILES")
mapfile -t folders < <(lines "$INPUT_KUSTOMIZE")
mapfile -t args < <(lines "$INPUT_PLAN_ARGS")
manifests=("${files[@]/#/--filename=}" "${folders[@]/#/--kustomize=}")
work=$(mktemp -d "$RUNNER_TEMP/xpazure.XXXXXX")
report=$work/plan.md

# add_base adds the same paths in the base commit. One that it lacks is new.
add_base() {
	local commit=$INPUT_BASE path
	if ! git cat-file -e --end-of-options "$commit^{commit}" 2>/dev/null; then
		git fetch --quiet --no-tags --depth=1 --end-of-options origin "$commit"
		commit=FETCH_HEAD
	fi
	# An index of its own leaves the job's checkout as it is.
	GIT_INDEX_FILE=$work/index git read-tree --end-of-options "$commit"
	GIT_INDEX_FILE=$work/index git checkout-index --all --prefix="$work/base/"
	for path in "${files[@]}" "${folders[@]}"; do
		if [[ ! -e $work/base/$path ]]; then echo "::notice::The base commit lacks one of the paths, so no deletion in it can show."; fi
	done
	for path in "${files[@]}"; do
		if [[ -e $work/base/$path ]]; then args+=("--base=$work/base/$path"); fi
	done
	for path in "${folders[@]}"; do
		if [[ -e $work/base/$path ]]; then args+=("--base-kustomize=$work/base/$path"); fi
	done
}

# comment replaces this step's earlier comment, so that no plan of an older commit stays.
comment() {
	local api=repos/$GITHUB_REPOSITORY/issues marker ids
	marker="<!-- xpazure $(sha256sum <<<"$INPUT_TITLE" | cut -c1-16) -->"
	printf '%s\n## %s\n\n' "$marker" "$INPUT_TITLE" | cat - "$report" >"$work/comment.md"
	ids=$(gh api --paginate "$api/$PULL_REQUEST/comments" --jq ".[] | select(.user.type == \"Bot\" and (.body | startswith(\"$marker\"))) | .id") || return
	if [[ -n $ids ]]; then
		gh api --silent --method PATCH "$api/comments/${ids##*$'\n'}" --field "body=@$work/comment.md"
	else
		gh api --silent --method POST "$api/$PULL_REQUEST/comments" --field "body=@$work/comment.md"
	fi
}

publish() {
	if [[ ! -s $report ]]; then echo "### There is no plan. The job's log says why." >"$report"; fi
	cat "$report" >>"$GITHUB_STEP_SUMMARY"
	echo "report=$report" >>"$GITHUB_OUTPUT"
	if [[ $INPUT_COMMENT == true && -n $PULL_REQUEST ]] && ! comment; then
		echo "::warning::The plan is only in the job's summary: a comment needs the permission pull-requests: write."
	fi
}

if [[ $INPUT_PLAN == true ]]; then trap publish EXIT; fi
xpazure check --output=github --strict="$INPUT_STRICT" "${manifests[@]}"
if [[ $INPUT_PLAN == false ]]; then exit; fi

if [[ -n $INPUT_BASE ]]; then add_base; fi
if [[ -n $INPUT_CLIENT_ID ]]; then
	export AZURE_CLIENT_ID=$INPUT_CLIENT_ID AZURE_TENANT_ID=$INPUT_TENANT_ID
	args+=(--federated)
fi
if [[ -n $INPUT_SUBSCRIPTION_ID ]]; then args+=("--subscription=$INPUT_SUBSCRIPTION_ID"); fi

status=0
xpazure plan --output=markdown --fail-on-destroy "${manifests[@]}" "${args[@]}" >"$report" || status=$?
case $status in
0) printf 'changes=false\ndestroys=false\n' ;;
2) printf 'changes=true\ndestroys=false\n' ;;
3) printf 'changes=true\ndestroys=true\n' ;;
*) exit "$status" ;;
esac >>"$GITHUB_OUTPUT"
head -n 1 "$report"
if [[ $status == 3 && $INPUT_FAIL_ON_DESTROY == true ]]; then
	echo "::error::Merging this would destroy data in Azure. The job's summary has the plan."
	exit 3
fi
