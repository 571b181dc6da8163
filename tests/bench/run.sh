#!/usr/bin/env bash
# Installs what is missing, builds, and runs the benchmarks that match a GoogleTest filter: by
# default, those of docs/reference/performance.md.
set -euo pipefail

cd "$(dirname "$(realpath "$0")")/../.."
source deploy/packages.sh
source deploy/build.sh

install_build_packages
install_postgresql
install_test_packages
install_missing nghttp2-client wrk
unpack_program etcd-server etcd
configure build -DSERIN_BUILD_TESTS=ON
build build serin-bench

ulimit -n "$(ulimit -Hn)"
exec build/bin/serin-bench --gtest_filter="${1:-Peers.*:Growth.*:WayBack.*}"
