name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-musl}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {runner: macos-latest, target: x86_64-apple-darwin}
          - {runner: macos-latest, target: aarch64-apple-darwin}
          - {runner: windows-latest, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      CARGO_PROFILE_RELEASE_LTO: thin
      CARGO_PROFILE_RELEASE_OPT_LEVEL: 3
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update stable && rustup target add "$TARGET"
      - if: runner.os != 'Linux'
        run: pipx run maturin build --release --target "$TARGET" --out dist
      # A static binary needs no C library, so one wheel serves glibc and musl.
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          CC=musl-gcc pipx run maturin build --release --target "$TARGET" --compatibility manylinux2014 musllinux_1_2 --out dist
      - name: Run it on Alpine and on an old distribution
        if: runner.os == 'Linux'
        run: |
          for image in alpine:3 centos:7; do
            docker run --rm --volume "$PWD:/work:ro" --workdir /work/testdata/example "$image" \
              "/work/target/$TARGET/release/taintlint" --fail-on never manifests
          done
      - name: Pack the binary
        run: |
          name="taintlint-$TARGET"
          mkdir "$name"
          cp README.md LICENSE "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            cp "target/$TARGET/release/taintlint.exe" "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "target/$TARGET/release/taintlint" "$name"
          fi
          tar czf "dist/$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check that the tag is the crate's version
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Make a draft release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          bash ../action/source-hash.sh > SOURCE_HASH
          sha256sum -- * > ../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- * ../SHA256SUMS
