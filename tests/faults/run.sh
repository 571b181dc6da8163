#!/usr/bin/env bash
# The long run. Usage: tests/faults/run.sh [FAULTS [SEED]]
set -euo pipefail

cd "$(dirname "$(realpath "$0")")/../.."
source deploy/packages.sh
source deploy/build.sh

install_build_packages
install_postgresql
install_test_packages
configure build -DSERIN_BUILD_TESTS=ON
build build serin-faults-tests
SERIN_FAULTS=${1:-1000} SERIN_FAULT_SEED=${2:-$RANDOM} \
  exec build/bin/serin-faults-tests --gtest_filter='FaultsTest.*'
