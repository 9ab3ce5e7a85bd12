# On Linux: the formatters, the linters and every test, with none skipped.
# On Windows and macOS: the tests that suit them. All three must then play the same games.
name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: rust:1-trixie
      # The tests need root, the sandbox needs namespaces, and orphans need an init to collect them.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Prepare the container
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends python3-venv
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run
      - run: .ci/starter-digests "$PWD/target/debug/ares" >linux.txt
      - uses: actions/upload-artifact@v5
        with:
          name: linux
          path: linux.txt

  others:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-26]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "21"
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo build --locked
      - run: .ci/try-program "$PWD/target/debug/ares"
      - run: .ci/starter-digests "$PWD/target/debug/ares" >${{ matrix.runner }}.txt
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: ${{ matrix.runner }}.txt
      - run: cargo test --locked --no-fail-fast

  digests:
    needs: [linux, others]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - run: diff --from-file linux.txt windows-2025.txt macos-26.txt
