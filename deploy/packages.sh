# shellcheck shell=bash
# The Debian 12 packages that Serin needs, and how they are installed. Source this file.

install_build_packages() {
  install_missing clang-19 cmake g++ mold ninja-build pkgconf \
    protobuf-compiler protobuf-compiler-grpc \
    libabsl-dev libboost1.81-dev libcli11-dev libexpat1-dev libgoogle-glog-dev libgrpc++-dev \
    libpq-dev libpqxx-dev libprotobuf-dev libsodium-dev libutfcpp-dev libyaml-dev \
    libboost-url1.81-dev libcurl4-openssl-dev libre2-dev libssl-dev nlohmann-json3-dev \
    libcrypt-dev libjemalloc-dev libmariadb-dev libzip-dev prometheus-cpp-dev
}

install_packaging_packages() {
  install_missing dpkg-dev file
}

install_test_packages() {
  install_missing curl jq libgmock-dev libgtest-dev librapidcheck-dev openjdk-17-jdk-headless \
    json-schema-test-suite libnghttp2-dev openssl time
  # The programs alone, without a service.
  install_missing mariadb-client-core mariadb-server-core
  # What the unpacked PgBouncer links.
  install_missing libc-ares2 libevent-2.1-7
  install_nginx
}

# With a font for the console in Chinese.
install_browser() {
  install_missing chromium fonts-inter fonts-wqy-microhei
  install_node_packages tests/console
}

install_lint_packages() {
  install_missing clang-format-19 clang-tidy-22 git jq shellcheck
}

install_sanitizer_packages() {
  install_missing libclang-rt-19-dev
}

# Installs what the folder $1 has in its package-lock.json into build/node/$1. Debian's Node is
# old, so any other that is already there is preferred.
install_node_packages() {
  local target=build/node/$1
  command -v node >/dev/null || install_missing nodejs
  command -v npm >/dev/null || install_missing npm
  cmp -s "$1/package-lock.json" "$target/installed" && return
  mkdir -p "$target"
  cp "$1/package.json" "$1/package-lock.json" "$target"
  (cd "$target" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
  cp "$1/package-lock.json" "$target/installed"
}

# Serin runs PostgreSQL's programs itself. Left alone, Debian would also create a cluster, start it
# and enable it at boot. A service or cluster that is already there stays as it is.
install_postgresql() (
  is_installed postgresql-15 && return
  had_service=false
  is_installed postgresql-common && had_service=true

  no_cluster=/etc/postgresql-common/createcluster.d/serin-install.conf
  # shellcheck disable=SC2317  # Called by the trap, so that a failed install is tidied up too.
  tidy_up() {
    as_root rm -f "$no_cluster"
    if ! $had_service && is_installed postgresql-common; then
      as_root update-rc.d postgresql disable
    fi
  }
  echo 'create_main_cluster = false' | as_root install -D -m 644 /dev/stdin "$no_cluster"
  trap tidy_up EXIT
  # The package asks systemd to start every cluster, even one that its owner has stopped.
  SYSTEMD_OFFLINE=1 install_missing postgresql-15
)

# The tests start an nginx of their own. Left alone, Debian would also start one on port 80 and
# enable it at boot. One that is already there stays as it is.
install_nginx() (
  [[ -x /usr/sbin/nginx ]] && return
  policy=/usr/sbin/policy-rc.d had_policy=false
  [[ -e $policy || -L $policy ]] && had_policy=true

  # shellcheck disable=SC2317  # Called by the trap, so that a failed install is tidied up too.
  tidy_up() {
    $had_policy || as_root rm -f "$policy"
    if is_installed nginx-common; then
      as_root update-rc.d nginx disable
      # The machine's own policy may have let it start.
      if $had_policy; then as_root invoke-rc.d --quiet nginx stop >&2 || true; fi
    fi
  }
  trap tidy_up EXIT
  # Debian starts no service while this script answers 101.
  $had_policy || printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin "$policy"
  install_missing nginx-light
)

# Unpacks the program $2 of Debian's package $1 as build/$2/$2. Installing the package would also
# start a service.
unpack_program() (
  package=$1 program=$2
  target=$PWD/build/$program/$program
  [[ -x $target ]] && return
  echo "Unpacking $package" >&2
  download=$(mktemp -d)
  trap 'rm -rf "$download"' EXIT
  cd "$download" || return
  # Run by root, apt downloads as a user of its own.
  if ((EUID == 0)); then chown _apt .; fi
  if ! apt-get -qq download "$package" >&2; then
    as_root apt-get -qq update >&2 || true
    apt-get -qq download "$package" >&2
  fi
  dpkg-deb --extract "$package"_*.deb files
  install -D files/usr/*bin/"$program" "$target"
)

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ ^installed ]]
}

install_missing() {
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}" >&2
  # One unreachable source of the user's need not stop an install from the others.
  as_root apt-get -qq update >&2 || true
  # With --no-remove, a conflict stops the install instead of costing the user a package.
  as_root env DEBIAN_FRONTEND=noninteractive ${SYSTEMD_OFFLINE:+SYSTEMD_OFFLINE=1} \
    apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends --no-remove \
    "${missing[@]}" >&2
}

as_root() {
  if ! command -v apt-get >/dev/null; then
    echo "This script needs Debian 12. Elsewhere, install what deploy/packages.sh lists" \
      "and build with CMake." >&2
    exit 1
  elif ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "Installing packages needs root: run this script as root, or install sudo." >&2
    exit 1
  fi
}
