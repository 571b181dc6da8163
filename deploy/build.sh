# shellcheck shell=bash
# How the scripts configure and build Serin. Source this file.

SERIN_ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

# One job a core, as far as memory allows. CMAKE_BUILD_PARALLEL_LEVEL overrides it.
parallel_jobs() {
  local bytes_per_job=$((1536 << 20)) memory container_limit jobs
  memory=$(($(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo) << 10))
  container_limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  if [[ $container_limit =~ ^[0-9]+$ ]] && ((container_limit < memory)); then
    memory=$container_limit
  fi
  jobs=$((memory / bytes_per_job))
  ((jobs <= $(nproc))) || jobs=$(nproc)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 0 ? jobs : 1))}"
}

# configure FOLDER [CMAKE_OPTION...], where FOLDER is relative to the repository.
configure() {
  cmake -S "$SERIN_ROOT" -B "$SERIN_ROOT/$1" -G Ninja --log-level=WARNING "${@:2}" >&2
}

# build FOLDER [TARGET...]
build() {
  ninja -C "$SERIN_ROOT/$1" -j "$(parallel_jobs)" "${@:2}" >&2
}
