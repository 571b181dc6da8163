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

# with_lock FOLDER COMMAND..., since CMake and Ninja must have a build folder to themselves.
with_lock() {
  mkdir -p "$SERIN_ROOT/$1"
  flock --close "$SERIN_ROOT/$1" "${@:2}"
}

# configure FOLDER [CMAKE_OPTION...], where FOLDER is relative to the repository. Clang builds Serin
# faster than GCC does. CC and CXX choose another compiler for a new folder.
configure() {
  CC=${CC:-clang-19} CXX=${CXX:-clang++-19} with_lock "$1" \
    cmake -S "$SERIN_ROOT" -B "$SERIN_ROOT/$1" -G Ninja --log-level=WARNING "${@:2}" >&2
}

# An upgraded package dates its headers in the past. Ninja sees no change, but Clang does, and
# refuses the precompiled header that has them.
delete_stale_precompiled_headers() (
  cd "$SERIN_ROOT/$1" || return
  exec {lock}<. && flock "$lock"
  # shellcheck disable=SC2185 # The second find reads its paths from the pipe.
  find . -name '*.pch' -printf '%P\n' | while read -r precompiled; do
    if ninja -t deps "$precompiled" | sed -n 's/^    //p' | tr '\n' '\0' |
      find -files0-from - -cnewer "$precompiled" 2>/dev/null | grep . >/dev/null; then
      rm "$precompiled"
    fi
  done
)

# build FOLDER [TARGET...]
build() {
  delete_stale_precompiled_headers "$1"
  with_lock "$1" ninja -C "$SERIN_ROOT/$1" -j "$(parallel_jobs)" "${@:2}" >&2
}

# Installs the console's libraries, and generates its client from the protos. Needs packages.sh.
prepare_console() (
  cd "$SERIN_ROOT" || return
  web=portal-service/web
  install_node_packages $web
  ln -sfn ../../build/node/$web/node_modules $web/node_modules
  rm -rf $web/src/gen
  mkdir $web/src/gen
  protoc -I proto --plugin=$web/node_modules/.bin/protoc-gen-es --es_out=$web/src/gen \
    --es_opt=target=ts proto/serin/v1/*.proto
)

# Builds the console to where the portal looks for it, unless its sources are as they were.
build_console() (
  cd "$SERIN_ROOT" || return
  stamp=build/share/serin/console.sources
  sources=$(find portal-service/web proto/serin/v1 -name gen -prune -o -type f -print0 |
    sort -z | xargs -0 sha256sum)
  [[ -f build/share/serin/console/index.html && -f $stamp && $(<$stamp) == "$sources" ]] && return
  echo "Building the console" >&2
  prepare_console
  (cd portal-service/web && node_modules/.bin/vite build --logLevel warn >&2)
  echo "$sources" >$stamp
)
