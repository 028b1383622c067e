#!/usr/bin/env bash
# The Action's checkout has no .git, and `hashFiles` sees only the workspace, so the key is made from the files.
set -euo pipefail

cd "$GITHUB_ACTION_PATH"
hash=$(find Cargo.toml Cargo.lock src rules -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)
echo "key=taintlint-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$hash" >>"$GITHUB_OUTPUT"
