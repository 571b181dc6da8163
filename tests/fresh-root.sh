#!/usr/bin/env bash
# Tries the last commit in fresh Debian 12 roots, which have nothing that this machine has installed.
set -euo pipefail

cd "$(dirname "$(realpath "$0")")/.."
source deploy/packages.sh

usage() {
  cat <<'USAGE'
Usage: sudo tests/fresh-root.sh [image] [sdk] [readme]      By default, all three.

  image    Runs the Dockerfile's steps, then tries the package that they install.
  sdk      Builds a project that takes the SDK by FetchContent, with the SDK's dependencies alone.
  readme   Runs deploy/up.sh --demo and tests/run.sh.
USAGE
}

# A root with the least that Debian installs, which reaches the network as this machine does.
make_base() {
  local file
  install_missing debootstrap git
  debootstrap --variant=minbase bookworm "$work/base" >"$work/debootstrap.log"
  for file in /etc/hosts /etc/resolv.conf /usr/local/share/ca-certificates /root/.npmrc; do
    if [[ -e $file ]]; then cp -rL --parents "$file" "$work/base"; fi
  done
  # As in Debian's images, installing a package starts no service.
  printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$work/base/usr/sbin/policy-rc.d"
}

new_root() {
  root=$work/$1 user=0:0 directory=/
  cp -a "$work/base" "$root"
}

# Runs a shell command in $root. The mounts are in a namespace that ends with it. After a mere
# chroot, the kernel would refuse the user namespaces that some tests make.
inside() {
  # shellcheck disable=SC2016  # For the inner shell.
  unshare --mount sh -ec '
    mount --bind "$1" "$1"; cd "$1"
    mount -t proc proc proc; mount --rbind /dev dev
    pivot_root . mnt; umount --lazy /mnt
    shift; exec chroot "--userspec=$0" / "$@"' "$user" "$root" \
    env -i -C "$directory" PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME="$(home_of_user)" \
    DEBIAN_FRONTEND=noninteractive \
    NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt sh -ec "$1" </dev/null
}

# Boots $root with a network of its own, runs the script $1 there, and ends with its status.
under_systemd() {
  install_missing systemd-container
  cp "$1" "$root/run.sh"
  timeout 10m systemd-nspawn --quiet --boot --directory "$root" --private-network --register=no \
    --keep-unit --console=read-only systemd.show_status=no systemd.run=/run.sh </dev/null
}

home_of_user() { awk -F: -v id="${user%:*}" '$3 == id { print $6; exit }' "$root/etc/passwd"; }

# Knows the instructions that the Dockerfile uses, and fails on any other.
run_dockerfile() {
  local instruction rest words from
  while read -r instruction rest; do
    read -ra words <<<"$rest"
    echo "== $instruction $rest"
    case $instruction in
      FROM) new_root "${words[2]:-image}" ;;
      WORKDIR) mkdir -p "$root$rest" && directory=$rest ;;
      COPY)
        from=$work/checkout
        if [[ ${words[0]} == --from=* ]]; then from=$work/${words[0]#--from=} words=("${words[@]:1}"); fi
        # shellcheck disable=SC2086  # It may be a pattern.
        cp -a "$from"/${words[0]} "$root${words[1]}"
        ;;
      RUN | CMD) inside "$(if [[ $rest == \[* ]]; then jq -r @sh <<<"$rest"; else echo "$rest"; fi)" ;;
      USER) user=$rest ;;
      *) echo "Cannot run $instruction." >&2 && exit 1 ;;
    esac
  done < <(sed -z 's/\\\n//g' "$work/checkout/deploy/Dockerfile" | grep -v '^#\|^$')
}

try_image() {
  install_missing jq
  run_dockerfile
  inside 'serin-make-secrets /secrets; test -s /secrets/portal/portal-credential -a -s /secrets/config-prod/credential'

  echo "== The package, away from the checkout"
  user=0:0
  inside 'apt-get -qq update; apt-get -qq install --no-install-recommends postgresql systemd zsh fish'
  inside 'systemd-analyze verify serin-admin.service serin-portal.service serin-config@dev.service'
  inside 'serin-agent --help >/dev/null'
  inside 'id serin-admin; id serin-portal; test -s /usr/share/serin/console/index.html'
  inside 'fish -c "complete -C \"serin branch pro\"" | grep -x promote'
  # shellcheck disable=SC2016  # For zsh.
  inside 'zsh -c "autoload compinit; compinit -D; [[ \$_comps[serin] == _serin ]]"'
  user=10001:10001 inside 'serin up --demo'

  echo "== The package's SDK"
  inside "apt-get -qq install --no-install-recommends $SDK_PACKAGES"
  cp -r "$work/checkout/client/cpp/example" "$root/example"
  inside 'cmake -S /example -B /example/build -G Ninja; ninja -C /example/build'

  echo "== The manual's set-up, under systemd"
  under_systemd "$work/checkout/tests/package-set-up.sh"
}

try_sdk() {
  new_root sdk
  cp -a "$work/checkout" "$root/serin"
  cp -r "$work/checkout/client/cpp/example" "$root/example"
  sed -i 's|^find_package(Serin.*|include(FetchContent)\
FetchContent_Declare(Serin GIT_REPOSITORY file:///serin GIT_TAG HEAD)\
FetchContent_MakeAvailable(Serin)|' "$root/example/CMakeLists.txt"
  inside "apt-get -qq update
    apt-get -qq install --no-install-recommends $SDK_PACKAGES git libutfcpp-dev nlohmann-json3-dev"
  inside 'cmake -S /example -B /example/build -G Ninja; ninja -C /example/build -j 2; test -x /example/build/shop'
}

try_readme() {
  new_root readme
  cp -a "$work/checkout" "$root/src"
  inside 'cd /src; deploy/up.sh --demo; tests/run.sh'
}

readonly SDK_PACKAGES="cmake g++ ninja-build pkgconf libexpat1-dev libgrpc++-dev libprotobuf-dev \
  libssl-dev libyaml-dev protobuf-compiler-grpc"

parts=("$@")
(($# > 0)) || parts=(image sdk readme)
if ((EUID != 0)) || [[ ! "${parts[*]} " =~ ^((image|sdk|readme)\ )+$ ]]; then
  usage >&2
  exit 2
fi
work=$(mktemp -d /var/tmp/serin-fresh-root.XXXXXX)
trap 'rm -rf --one-file-system "$work"' EXIT
make_base
git clone --quiet --no-local . "$work/checkout"
for part in "${parts[@]}"; do
  "try_$part"
  echo "== $part: passed"
done
