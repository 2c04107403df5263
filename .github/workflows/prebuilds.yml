# Builds every prebuild, tests each on its own platform, and packs them into one tarball.
name: Prebuilds

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # Debian supplies MinGW, and the OpenBLAS of arm64 and Windows.
  build-on-debian:
    name: Build ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    container: node:24-bookworm
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - target: win32-x64
            runner: ubuntu-24.04
            packages: g++-mingw-w64-x86-64-posix gfortran-mingw-w64-x86-64-posix
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - run: apt-get update && apt-get install -y cmake ninja-build ${{ matrix.packages }}
      - run: npm ci --ignore-scripts
      - run: npm run prebuild -- --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with: { name: 'prebuild-${{ matrix.target }}', path: prebuilds, if-no-files-found: error }

  build-on-macos:
    name: Build ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: darwin-arm64, runner: macos-15 }
          - { target: darwin-x64, runner: macos-15-intel }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - run: npm ci --ignore-scripts
      - run: npm run prebuild -- --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with: { name: 'prebuild-${{ matrix.target }}', path: prebuilds, if-no-files-found: error }

  musl:
    name: Build and test linux-x64-musl
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      # micromamba needs glibc, so the dependencies are fetched outside the container.
      - run: node scripts/setup.mjs --target linux-x64-musl
      - run: |
          docker run --rm --volume "$PWD:/project" --workdir /project node:24-alpine sh -ec '
            apk add cmake g++ make util-linux-misc
            npm ci --ignore-scripts
            npm run prebuild -- --target linux-x64-musl
            apk del g++
            GOMP_SPINCOUNT=10000 PREBUILDS_ONLY=1 npm test'
      - uses: actions/upload-artifact@v4
        with: { name: prebuild-linux-x64-musl, path: prebuilds, if-no-files-found: error }

  test:
    name: Test ${{ matrix.target }}
    needs: [build-on-debian, build-on-macos]
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: win32-x64, runner: windows-2025 }
          - { target: darwin-arm64, runner: macos-15 }
          - { target: darwin-x64, runner: macos-15-intel }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - uses: actions/download-artifact@v4
        with: { name: 'prebuild-${{ matrix.target }}', path: prebuilds }
      - run: npm ci --ignore-scripts
      - run: npm test

  pack:
    name: Pack
    needs: [test, musl]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - uses: actions/download-artifact@v4
        with: { pattern: prebuild-*, path: prebuilds, merge-multiple: true }
      - run: sudo apt-get update && sudo apt-get install -y llvm-19
      - run: npm ci --ignore-scripts
      - run: npm run build:js && npm run build:types
      # The scripts would build this machine's binary again.
      - run: mv "$(npm pack --ignore-scripts --silent)" stridewise.tgz
      - run: >-
          npm run test:package -- --tarball stridewise.tgz
          tarball manifest binaries neighbours runtimes asar esbuild bundlers nft next runners
      - uses: actions/upload-artifact@v4
        with: { name: tarball, path: stridewise.tgz, if-no-files-found: error }

  install:
    name: Install on ${{ matrix.runner }}
    needs: pack
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, display: xvfb-run -a, app: linux-unpacked/diffraction }
          - { runner: ubuntu-24.04-arm, display: xvfb-run -a, app: linux-arm64-unpacked/diffraction }
          - { runner: windows-2025, app: win-unpacked/diffraction.exe }
          - { runner: macos-15, app: mac-arm64/diffraction.app/Contents/MacOS/diffraction }
          - { runner: macos-15-intel, app: mac/diffraction.app/Contents/MacOS/diffraction }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - uses: actions/download-artifact@v4
        with: { name: tarball }
      - run: npm run test:package -- --tarball stridewise.tgz smoke
      - name: Install on Alpine
        if: matrix.runner == 'ubuntu-24.04'
        run: >-
          docker run --rm --volume "$PWD:/project" --workdir /project node:24-alpine
          npm run test:package -- --tarball stridewise.tgz smoke
      # The runners forbid the user namespaces that Chromium's sandbox needs on Linux.
      - name: Run the Electron example, from its sources and packaged
        working-directory: examples/electron
        run: |
          npm install ../../stridewise.tgz
          ${{ matrix.display }} npm run check -- --no-sandbox
          npm run package
          ${{ matrix.display }} dist/${{ matrix.app }} --check --no-sandbox
