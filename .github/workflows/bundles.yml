name: Bundles

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # The Linux bundle runs on any system at least as new as the one that built it.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: bash .ci/debian.sh
      - run: python -m pip install --constraint .ci/versions.txt --editable . pyinstaller
      - run: python .ci/bundle/build.py
      - if: runner.os == 'Linux'
        run: xvfb-run --server-args='-screen 0 1280x720x24' python .ci/smoke.py dist/*.tar.gz
      - if: runner.os != 'Linux'
        run: python .ci/smoke.py dist/*.zip
      - uses: actions/upload-artifact@v4
        with:
          name: gridworld-lab-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
