name: Newest releases

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  library:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install the newest release of everything, ignoring the lock file
        run: |
          python -m pip install --upgrade pip
          python -m pip install -e ".[interactive]" --group models --group site --group test
      - run: python -m pytest -n auto --ignore=tests/browser --ignore=tests/sitegen
        env:
          OMP_NUM_THREADS: "1"
          OMP_WAIT_POLICY: passive
