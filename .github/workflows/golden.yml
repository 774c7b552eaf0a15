# The same battle on every platform: the CPU engine and whichever adapter the runner has must give the golden digests.
name: golden digests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  golden:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: sudo sh .ci/debian-packages mesa-vulkan-drivers libvulkan1
      - run: python -m pip install -c constraints.txt .
      - run: warherd info
      - run: python -m engines.golden --check cpu gpu
        working-directory: tests
