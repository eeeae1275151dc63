name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: bash .ci/run

  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install -q -e ".[test]"
      - run: python -m pytest -q -n auto tests/gate tests/formats tests/lsp
      - name: Test the runner, whose stand-in workers use GNU's sed and truncate
        if: runner.os == 'macOS'
        run: |
          brew install coreutils gnu-sed
          gnu=$(brew --prefix)/opt
          PATH=$gnu/coreutils/libexec/gnubin:$gnu/gnu-sed/libexec/gnubin:$PATH
          python -m pytest -q -n auto tests/runner
