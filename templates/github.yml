# Copy to .github/workflows/shapelint.yml. Replace OWNER with the account that hosts shapelint, and COMMIT with
# the full hash of one of its commits.
name: shapelint
on:
  pull_request:
  push:
    branches: [main]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  shapelint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - uses: OWNER/shapelint@COMMIT
        with:
          paths: src
