#!/usr/bin/env bash
# Installs what is missing, builds Serin and starts it.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
source "$here/packages.sh"
source "$here/build.sh"

if [[ ${1-} == -h || ${1-} == --help ]]; then
  cat <<'USAGE'
Usage: deploy/up.sh [--demo] [--data DIR] [--port-offset N]

Installs missing Debian 12 packages, builds Serin into build/, and runs `serin up` with the same
arguments. --demo plays a gray release on a throw-away stack, then exits.
USAGE
  exit
fi

install_build_packages
install_postgresql
configure build -DSERIN_BUILD_TESTS=OFF
build build
build_console

exec "$SERIN_ROOT/build/bin/serin" up "$@"
