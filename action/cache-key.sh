#!/usr/bin/env bash
# `hashFiles` sees only the workspace, so the key is made here.
set -euo pipefail

hash=$(bash "$GITHUB_ACTION_PATH/action/source-hash.sh")
echo "key=taintlint-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$hash" >>"$GITHUB_OUTPUT"
