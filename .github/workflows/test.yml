# The linters, the manual and the README's test command. Tests that need data sets, a browser or an emulator skip
# here; .ci/run runs them all.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0  # A test looks up the commits that the models name.
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install, with PyTorch's build for the CPU
        run: |
          python -m venv .venv
          .venv/bin/pip install torch -c constraints.txt --index-url https://download.pytorch.org/whl/cpu
          .venv/bin/pip install -e '.[test,lint]' -c constraints.txt
      - run: .venv/bin/ruff check .
      - run: .venv/bin/ruff format --check .
      - run: .venv/bin/mypy
      - run: .venv/bin/lint-imports
      - run: .ci/javascript/check
      - run: .venv/bin/mkdocs build --config-file .ci/manual/mkdocs.yml
      - run: .venv/bin/pytest --durations 30
