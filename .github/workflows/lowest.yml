name: Lowest releases

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: lowest-${{ github.ref }}
  cancel-in-progress: true

jobs:
  library:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Install exactly each floor in pyproject.toml, and the newest of whatever has none
        # A resolver's "lowest" would move up in silence from a floor that cannot be installed.
        run: |
          sed -i -E '/^requires/!s/>=([0-9])/==\1/' pyproject.toml
          python -m pip install --upgrade pip
          python -m pip install -e ".[interactive]" --group models --group site --group test
      - name: Test the library
        # The stored pickles hold objects of pandas 3. Old releases call deprecated functions of
        # their own dependencies, and scikit-learn 1.8 and LightGBM 4.6 each give a false warning.
        run: >-
          python -m pytest -n auto
          --ignore=tests/browser --ignore=tests/sitegen --ignore=tests/stored
          -W ignore::DeprecationWarning
          -W "ignore:Setting penalty=None will ignore"
          -W "ignore:X does not have valid feature names, but LGBM"
        env:
          OMP_NUM_THREADS: "1"
          OMP_WAIT_POLICY: passive
