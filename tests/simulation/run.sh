#!/usr/bin/env bash
# Prints the tables of docs/internals/verdicts.md, and fails if a target is missed.
# Usage: tests/simulation/run.sh [RUNS_PER_CELL [FIRST_SEED]]
set -euo pipefail

cd "$(dirname "$(realpath "$0")")/../.."
source deploy/packages.sh
source deploy/build.sh

install_build_packages
install_test_packages
configure build -DSERIN_BUILD_TESTS=ON
build build serin-simulation-tests
SERIN_RUNS=${1:-1000} SERIN_FIRST_SEED=${2:-1000000} exec build/bin/serin-simulation-tests
