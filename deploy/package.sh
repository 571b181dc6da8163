#!/usr/bin/env bash
# Installs what is missing, builds Serin, and makes build/package/serin_VERSION_ARCH.deb.
set -euo pipefail

cd "$(dirname "$(realpath "$0")")/.."
source deploy/packages.sh
source deploy/build.sh

install_build_packages
install_packaging_packages
configure build
build build serin serin-agent serin-admin serin-config serin-portal serin_client
build_console
rm -rf build/package
cpack --config build/CPackConfig.cmake -B build/package >&2
ls build/package/*.deb
