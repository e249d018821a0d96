# One job for each folder under packages/. Copy to .github/workflows/shapelint.yml. Replace OWNER with the
# account that hosts shapelint, and COMMIT with the full hash of one of its commits.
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
  list:
    runs-on: ubuntu-latest
    outputs:
      packages: ${{ steps.list.outputs.packages }}
    steps:
      - uses: actions/checkout@v4
      - id: list
        run: |
          packages=$(node -p 'JSON.stringify(fs.readdirSync("packages").filter((name) => fs.existsSync(path.join("packages", name, "package.json"))))')
          echo "packages=$packages" >> "$GITHUB_OUTPUT"

  shapelint:
    needs: list
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        package: ${{ fromJSON(needs.list.outputs.packages) }}
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - uses: OWNER/shapelint@COMMIT
        with:
          paths: packages/${{ matrix.package }}
          # Uploads with the same category replace each other.
          category: shapelint/${{ matrix.package }}
