# Copy to .github/workflows/shapelint.yml, and replace OWNER with the account that hosts shapelint.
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
      - uses: OWNER/shapelint@v0.1.0
        with:
          paths: src
