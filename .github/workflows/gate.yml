name: Regression gate

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - name: Cache the firmware
        uses: actions/cache@v4
        with:
          path: ~/.cache/peekproof/firmware
          key: firmware-${{ hashFiles('harness/firmware/catalogue.ts') }}
      - run: npm ci
      - run: npm test
      - run: npm run lint
      - run: npm run typecheck
      - run: npx peekproof test
      - run: npx peekproof verify --replay
      - run: npm run check-install
      - name: Keep the pictures of any failure
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures
          path: .peekproof
          include-hidden-files: true
          if-no-files-found: ignore
