#!/usr/bin/env bash
# Fuzzes each parser for a time. Usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
# An input that fails is saved in tests/fuzz/corpus, where the unit tests replay it.
set -euo pipefail

cd "$(dirname "$(realpath "$0")")/../.."
source deploy/packages.sh
source deploy/build.sh

install_build_packages
install_sanitizer_packages
configure build-fuzz -DSERIN_FUZZ=ON
build build-fuzz serin-fuzzer

targets=("${@:2}")
((${#targets[@]} > 0)) || mapfile -t targets < <(ls tests/fuzz/corpus)
status=0
for target in "${targets[@]}"; do
  found=build-fuzz/corpus/$target
  mkdir -p "$found"
  # The system's libraries fill containers without telling AddressSanitizer.
  if SERIN_FUZZ_TARGET=$target ASAN_OPTIONS=detect_container_overflow=0 \
    build-fuzz/bin/serin-fuzzer -max_total_time="${1:-60}" -timeout=5 -max_len=1024 \
    -artifact_prefix="tests/fuzz/corpus/$target/" "$found" "tests/fuzz/corpus/$target" &>"$found.log"; then
    echo "$target: $(tail -n 1 "$found.log")"
  else
    grep -av '^#[0-9]' "$found.log" | tail -n 40
    status=1
  fi
done
exit "$status"
