name: Install
description: Sets up Node, restores the cached firmware, and installs and builds Peekproof

inputs:
  node-version:
    description: The version of Node
    default: "24"

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: ${{ inputs.node-version }}
        cache: npm
    - uses: actions/cache@v5
      with:
        # Where Linux, macOS and Windows keep it.
        path: |
          ~/.cache/peekproof/firmware
          ~/Library/Caches/peekproof/firmware
          ~/AppData/Local/peekproof/Cache/firmware
        key: firmware-${{ runner.os }}-${{ hashFiles('harness/base/firmware/catalogue.ts') }}
    - run: npm ci
      shell: bash
