#!/usr/bin/env bash
# Installs what is missing, builds, and runs one suite of tests or all of them.
set -euo pipefail

cd "$(dirname "$(realpath "$0")")/.."
source deploy/packages.sh
source deploy/build.sh
source tests/toolchains.sh

# A suite's name, then its GoogleTest programs. PROGRAM:2 runs as two shards side by side.
# `junit`, `gotest` and `playwright` stand for the Java, Go and console's own tests.
readonly SUITES=(
  "core serin-unit-tests serin-compat-tests serin-simulation-tests serin-core-tests:2"
  "clients serin-clients-tests:2"
  "sdks junit gotest serin-sdks-tests:2"
  "rollouts serin-rollouts-tests:4"
  "registry serin-registry-tests:4"
  "guards serin-guards-tests:3"
  "files serin-files-tests:3"
  "apollo serin-apollo-tests:3"
  "nacos serin-nacos-tests:3 serin-nacos-clients-tests:4"
  "workloads serin-workloads-tests:3"
  "production serin-production-tests:3"
  "recovery serin-recovery-tests:4"
  "upgrade serin-upgrade-tests:2"
  "faults serin-faults-tests"
  "console playwright"
)
readonly TIME_LIMIT=${SERIN_TEST_TIME_LIMIT:-15m}
readonly RESULTS=build/test-results

passed=0 failed=0 skipped=0

usage() {
  echo "Usage: tests/run.sh [SUITE]"
  echo "Suites: ${SUITES[*]%% *}"
}

# Prints the programs of the suite $1, or of every suite if $1 is empty.
programs_of() {
  local suite
  for suite in "${SUITES[@]}"; do
    if [[ -z $1 || $1 == "${suite%% *}" ]]; then printf '%s ' "${suite#* }"; fi
  done
}

# Puts the program $1, which Debian 12 lacks, on the PATH: from conda-forge's packages $2..., unless
# it is there already. Without it, the tests that need it skip themselves.
find_tool() {
  local prefix=$SERIN_ROOT/build/tools/$1
  export PATH=$PATH:$prefix/bin
  if ! command -v "$1" >/dev/null && command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$prefix" -c conda-forge "${@:2}" >&2 || true
  fi
  command -v "$1" >/dev/null ||
    echo "There is no $1, nor could micromamba install it: the tests that need it are skipped." >&2
}

# Adds the run $1, which ended with exit status $2, to the totals, and shows what did not pass.
count_run() {
  local run=$1 status=$2 good=0 bad=0 unrun=0
  if [[ -s $run.json ]]; then
    read -r good bad unrun < <(jq -r '
      [.testsuites[].testsuite[] | if .failures then "bad" else .result end]
      | [map(select(. == "COMPLETED")), map(select(. == "bad")),
         map(select(. == "SKIPPED" or . == "SUPPRESSED"))]
      | map(length) | @tsv' "$run.json")
  fi
  if ((status != 0 || bad > 0)) || [[ ! -s $run.json ]]; then
    cat "$run.log"
    if ((status == 124)); then
      echo "${run##*/} timed out after $TIME_LIMIT."
    else
      echo "${run##*/} failed, with exit status $status."
    fi
    ((bad > 0)) || bad=1
  elif ((unrun > 0)); then
    sed -n '/: Skipped$/,/^\[  SKIPPED \]/p; /^\[ DISABLED \]/p' "$run.log"
  fi
  passed=$((passed + good)) failed=$((failed + bad)) skipped=$((skipped + unrun))
}

run_program() {
  local program=${1%:*} shards=1 shard status pids=() before=$((passed + failed + skipped))
  if [[ $1 == *:* ]]; then shards=${1#*:}; fi
  local started=$SECONDS
  echo "Running $program"
  for ((shard = 0; shard < shards; shard++)); do
    GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=$shard \
      timeout --kill-after=30s "$TIME_LIMIT" "build/bin/$program" \
      --gtest_output="json:$RESULTS/$program.$shard.json" &>"$RESULTS/$program.$shard.log" &
    pids+=($!)
  done
  for shard in "${!pids[@]}"; do
    status=0
    wait "${pids[shard]}" || status=$?
    count_run "$RESULTS/$program.$shard" "$status"
  done
  local tests=$((passed + failed + skipped - before))
  echo "  $tests tests in $((SECONDS - started)) s"
  # A program with no tests is broken, not green.
  if ((tests == 0)); then failed=$((failed + 1)); fi
}

# Prints how many tests of the runner $1 passed, failed and were skipped.
results_of() {
  case $1 in
    playwright) jq -r '.stats | [.expected, .unexpected, .skipped] | @tsv' "$RESULTS/console.json" ;;
    gotest)
      jq -Rrn '[inputs | fromjson? | select(.Test).Action] as $all
        | ["pass", "fail", "skip"] | map(. as $action | $all | map(select(. == $action)) | length) | @tsv' \
        "$RESULTS/gotest.log"
      ;;
    junit)
      awk -F '[:,]' '/Tests run:.*Skipped: [0-9]+$/ { all += $2; bad += $4 + $6; unrun += $8 }
        END { print all - bad - unrun, bad + 0, unrun + 0 }' "$RESULTS/junit.log"
      ;;
  esac
}

# Runs the command $2..., which is the runner $1.
run_other() {
  local status=0 good=0 bad=0 unrun=0 started=$SECONDS
  echo "Running $1"
  timeout --kill-after=30s "$TIME_LIMIT" "${@:2}" &>"$RESULTS/$1.log" &
  wait $! || status=$?
  read -r good bad unrun < <(results_of "$1") || true
  if ((status != 0 || good == 0)); then
    cat "$RESULTS/$1.log"
    ((bad > 0)) || bad=1
  fi
  passed=$((passed + good)) failed=$((failed + bad)) skipped=$((skipped + unrun))
  echo "  $((good + bad + unrun)) tests in $((SECONDS - started)) s"
}

if [[ ${1-} == -h || ${1-} == --help ]]; then
  usage
  exit
elif (($# > 1)); then
  usage >&2
  exit 2
fi
read -ra programs <<<"$(programs_of "${1-}")"
if ((${#programs[@]} == 0)); then
  echo "There is no such suite yet: $1" >&2
  usage >&2
  exit 2
fi

install_build_packages
install_postgresql
install_test_packages
unpack_program prometheus prometheus
unpack_program prometheus promtool
unpack_program etcd-server etcd
unpack_program pgbouncer pgbouncer
install_node_packages tests/compat
install_node_packages examples/node-grpc
install_jars tests/compat
configure build -DSERIN_BUILD_TESTS=ON
build build
if [[ ${programs[*]} =~ playwright|workloads ]]; then
  build_console
  install_browser
fi
if [[ ${programs[*]} == *serin-compat-tests* ]]; then build_third_party_clients; fi
if [[ ${programs[*]} == *serin-nacos-clients-tests* ]]; then build_nacos_clients; fi
if [[ ${programs[*]} == *serin-sdks-tests* ]]; then build_sdks; fi
find_tool grpcurl grpcurl
if [[ ${programs[*]} == *serin-workloads-tests* ]]; then
  find_tool kube-apiserver kubernetes-server kubernetes-client
  find_tool helm kubernetes-helm
fi
if [[ ${programs[*]} == *serin-production-tests* ]]; then find_tool docker-compose docker-compose; fi

rm -rf "$RESULTS"
mkdir -p "$RESULTS"
# `timeout` gives each run its own process group, which Ctrl-C does not reach.
trap 'jobs -p | xargs -r kill 2>/dev/null || true; wait' EXIT
for program in "${programs[@]}"; do
  case $program in
    playwright) run_other playwright tests/console/run.sh ;;
    gotest) run_other gotest go test -C client/go -count=1 -race -json ./... ;;
    junit) run_other junit mvn --batch-mode --file client/java test ;;
    *) run_program "$program" ;;
  esac
done

if [[ ${CI-} == true ]] && ((skipped > 0)); then
  echo "In CI a skipped test counts as failed."
  failed=$((failed + skipped)) skipped=0
fi
echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0 && passed > 0))
