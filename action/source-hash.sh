#!/usr/bin/env bash
# Prints a hash of all that the binary is built from. The Action's checkout has no .git to ask for its commit.
set -euo pipefail

cd "$(dirname "$0")/.."
find Cargo.toml Cargo.lock src rules -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin
