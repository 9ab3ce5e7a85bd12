# A tag such as v0.1.0 makes a release with the wheels of the program and the gym for each platform,
# and a plain ares.exe. Started by hand, this only builds and tries them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        # Each wheel is tried where it was built. GitHub's Intel Macs end in August 2027, so that
        # wheel is built on Apple silicon and tried under Rosetta.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-26, target: x86_64-apple-darwin, under: arch -x86_64 }
          - { runner: macos-26, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      # ares.exe then needs no Visual C++ runtime, which a fresh Windows lacks.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      PROGRAMS: ${{ startsWith(matrix.runner, 'windows') && 'Scripts' || 'bin' }}
      ENDING: ${{ startsWith(matrix.runner, 'windows') && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          rust-toolchain: stable
          args: --release --out dist
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          rust-toolchain: stable
          args: --release --out dist --manifest-path gym/Cargo.toml
      - name: Install Rosetta
        if: matrix.under
        run: arch -x86_64 true || sudo softwareupdate --install-rosetta --agree-to-license
      - name: Try the wheels
        run: |
          python -m venv "$RUNNER_TEMP/venv"
          programs="$RUNNER_TEMP/venv/$PROGRAMS"
          ${{ matrix.under }} "$programs/python" -m pip install dist/*.whl pytest
          .ci/try-program "$programs/ares$ENDING"
          ARES_PROGRAM="$programs/ares$ENDING" ${{ matrix.under }} "$programs/python" -m pytest \
            gym/tests/test_pettingzoo.py gym/tests/test_episodes.py gym/tests/test_vector.py
      - name: Try the plain ares.exe
        if: runner.os == 'Windows'
        run: |
          cp "$RUNNER_TEMP/venv/Scripts/ares.exe" dist/
          .ci/try-program "$PWD/dist/ares.exe"
      - name: Check that the tag names this version
        if: github.event_name == 'push'
        run: test "$("$RUNNER_TEMP/venv/$PROGRAMS/ares" --version)" = "ares ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: wheel
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: release
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - run: rm dist/ares.exe
      - uses: pypa/gh-action-pypi-publish@release/v1
