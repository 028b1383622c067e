#!/usr/bin/env bash
# Annotates, and writes the SARIF, the job summary and the outputs. A later step fails the job, after the upload.
set -euo pipefail

taintlint="$RUNNER_TEMP/taintlint/bin/taintlint"
reports=$(mktemp -d "$RUNNER_TEMP/taintlint-reports.XXXXXX")

inputs=()
while IFS= read -r line; do
  if [[ -n $line ]]; then inputs+=("--inventory=$line"); fi
done <<<"${INPUT_INVENTORY:-}"
if [[ -n ${INPUT_CONFIG:-} ]]; then inputs+=("--config=$INPUT_CONFIG"); fi
inputs+=(--)
while IFS= read -r line; do
  if [[ -n $line ]]; then inputs+=("$line"); fi
done <<<"${INPUT_PATHS:-}"

flags=(--format=github "--report=sarif=$reports/taintlint.sarif" "--report=markdown=$reports/summary.md")
if [[ -n ${INPUT_FAIL_ON:-} ]]; then flags+=("--fail-on=$INPUT_FAIL_ON"); fi
if [[ -n ${INPUT_SINCE:-} ]]; then flags+=("--since=$INPUT_SINCE"); fi
if [[ ${INPUT_FETCH:-} == true ]]; then flags+=(--fetch); fi
if [[ ${INPUT_REQUIRE_COVERAGE:-} == true ]]; then flags+=(--require-coverage); fi

status=0
"$taintlint" "${flags[@]}" "${inputs[@]}" >"$reports/annotations" </dev/null || status=$?
cat "$reports/annotations"

count() { grep -c "^::$1 " "$reports/annotations" || true; }
{
  echo "status=$status"
  echo "errors=$(count error)"
  echo "warnings=$(count warning)"
  echo "notes=$(count notice)"
} >>"$GITHUB_OUTPUT"

# A cache is saved under the names of its entries, and so only when they have changed.
name_cache() {
  if [[ -d ${TAINTLINT_CACHE_DIR:-}/$1 ]]; then
    echo "$1=$(cd "$TAINTLINT_CACHE_DIR/$1" && echo * | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
  fi
}
name_cache renders
if [[ ${INPUT_FETCH:-} == true ]]; then name_cache charts; fi

if ((status > 1)); then
  echo "::error title=taintlint::The run could not be done. The log of this step says why."
  printf '## taintlint\n\nThe run could not be done, so nothing was checked. The log says why.\n' >>"$GITHUB_STEP_SUMMARY"
  exit 0
fi

echo "sarif=$reports/taintlint.sarif" >>"$GITHUB_OUTPUT"
cat "$reports/summary.md" >>"$GITHUB_STEP_SUMMARY"
# With no inventory there is no matrix, and the summary has said so. A review has its own table, and renders less.
if [[ -z ${INPUT_SINCE:-} ]] && "$taintlint" matrix --format=markdown "${inputs[@]}" >"$reports/matrix.md" 2>/dev/null </dev/null; then
  printf '\n<details><summary>Which workload can run on which pool</summary>\n\n%s\n\n</details>\n' \
    "$(cat "$reports/matrix.md")" >>"$GITHUB_STEP_SUMMARY"
fi
