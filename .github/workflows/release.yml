# Builds the command, the wheels and the extension. A tag such as v0.1.0 also drafts a GitHub release
# of them. Nothing is sent to a registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        # The Linux commands are static, since clusters run old C libraries.
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"

      - name: Build and try the command
        run: |
          cargo build --release --locked --package warplight --target "$TARGET"
          warplight="target/$TARGET/release/warplight"
          "$warplight" examples/kernel.cu --format html | grep wl-launch
          if [[ $GITHUB_REF_TYPE == tag ]]; then
            test "$("$warplight" --version)" = "warplight ${GITHUB_REF_NAME#v}"
          fi

      - name: Pack it with its manual and completions
        run: |
          name="warplight-$TARGET"
          mkdir -p dist "$name/completions"
          cp "target/$TARGET/release/warplight" README.md LICENSE-* "$name"
          "$name/warplight" man --out "$name/man1"
          for shell in bash zsh fish elvish powershell; do
            "$name/warplight" completions "$shell" > "$name/completions/warplight.$shell"
          done
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi

      - name: Write the VS Code extension
        if: matrix.target == 'x86_64-unknown-linux-musl'
        run: |
          "warplight-$TARGET/warplight" export vscode --out vscode
          cp vscode/warplight.vsix dist

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir target/wheel
          manylinux: "2014"
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - name: Build the source distribution
        if: matrix.target == 'x86_64-unknown-linux-musl'
        run: pipx run maturin sdist --out dist
      - name: Test the wheel
        run: |
          python -m pip install dist/*.whl pygments pytest ipython
          python -m pytest python/tests

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- warplight* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes warplight* SHA256SUMS
