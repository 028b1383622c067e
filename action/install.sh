#!/usr/bin/env bash
# Takes the binary of the release that was built from this very source, and builds one only if there is none.
set -euo pipefail

root="$RUNNER_TEMP/taintlint"
# rustup and Cargo look for their settings from the working folder up, so the user's checkout must not be it.
cd "$GITHUB_ACTION_PATH"

build() {
  echo "$1, so taintlint is built from source."
  exec cargo install --locked --force --path . --root "$root"
}

case "$RUNNER_OS-$RUNNER_ARCH" in
Linux-X64) target=x86_64-unknown-linux-musl ;;
Linux-ARM64) target=aarch64-unknown-linux-musl ;;
macOS-X64) target=x86_64-apple-darwin ;;
macOS-ARM64) target=aarch64-apple-darwin ;;
Windows-X64) target=x86_64-pc-windows-msvc ;;
*) build "No release has a binary for $RUNNER_OS on $RUNNER_ARCH" ;;
esac
# GitHub names no repository for an Action that is used from a local path.
if [[ -z ${ACTION_REPOSITORY:-} ]]; then build "The Action is used from a local path"; fi

version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml | head -n 1)
archive="taintlint-$target.tar.gz"
downloads=$(mktemp -d "$RUNNER_TEMP/taintlint-release.XXXXXX")
download() {
  curl --fail --silent --location --retry 2 --max-time 120 --output "$downloads/$1" \
    "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version/$1"
}

download SOURCE_HASH || build "There is no release v$version, or it could not be reached"
if [[ $(<"$downloads/SOURCE_HASH") != "$(bash action/source-hash.sh)" ]]; then
  build "This revision differs from the release v$version"
fi
download SHA256SUMS || build "The checksums of v$version could not be downloaded"
download "$archive" || build "$archive could not be downloaded"

cd "$downloads"
expected=$(awk -v name="$archive" '$2 == name { print $1 }' SHA256SUMS)
if command -v sha256sum >/dev/null; then actual=$(sha256sum "$archive"); else actual=$(shasum -a 256 "$archive"); fi
if [[ ${actual%% *} != "$expected" ]]; then
  echo "::error title=taintlint::$archive does not have the checksum that the release v$version lists, so it was not run."
  exit 1
fi
tar xzf "$archive"
mkdir -p "$root/bin"
cp "taintlint-$target"/taintlint* "$root/bin/"
