#!/usr/bin/env bash
# Runs Playwright with these arguments, on what tests/run.sh has installed and built.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
modules=$here/../../build/node/tests/console/node_modules
NODE_PATH=$modules exec "$modules/.bin/playwright" test --config "$here" "$@"
