#!/usr/bin/env bash
# For fresh-root.sh, which runs it under systemd in a throw-away root: sets the package up as its
# manual says, uses it, and removes it.
set -euo pipefail

readonly MANUAL=/usr/share/doc/serin/operate/deploying.md
readonly UNITS=(serin-admin serin-portal serin-config@prod)

fetch() { curl -fsSL --retry 30 --retry-delay 1 --retry-all-errors "http://127.0.0.1:$1"; }

expect_timeout() {
  local deadline=$((SECONDS + 30))
  until serin run shop/prod --config 127.0.0.1:9080 --access-key "$key" \
    --cache-dir "$(mktemp -d)" -- printenv timeout | grep -x "$1"; do
    ((SECONDS < deadline))
  done
}

# expect_units PROPERTY VALUE
expect_units() {
  local unit
  for unit in "${UNITS[@]}"; do
    systemctl show --property "$1" "$unit" | grep -x "$1=$2"
  done
}

trap 'echo "Failed: $BASH_COMMAND"; journalctl --no-pager --lines 60 --unit "serin-*"' ERR
set -E

echo "Setting up"
export SERIN_OWNER_PASSWORD=owner
systemctl start postgresql@15-main
setpriv --reuid postgres psql --quiet --file /usr/share/serin/roles.sql
# shellcheck disable=SC2016  # Markdown's backticks.
sed -n '/^```bash/,/^```$/{/^```/!p}; /^systemctl /p' "$MANUAL" | bash -eu
for port in 8060 8070 8080; do fetch "$port/readyz"; done
fetch 8070/ | grep -i '<title>serin'

echo "Publishing"
SERIN_TOKEN=$(</etc/serin/serin-admin/admin-token)
export SERIN_PORTAL=127.0.0.1:9070 SERIN_TOKEN
serin app create shop
key=$(serin key create shop/prod)
serin set shop/prod timeout=30
serin publish shop/prod --wait
expect_timeout 30

echo "Checking that prod is closed, and that its user can read no other's secrets"
[[ $(curl -s -o /dev/null -w '%{http_code}' 127.0.0.1:8080/configs/shop/default/application) == 401 ]]
systemctl show --property User serin-config@prod | grep -x User=serin-config-prod
runuser -u serin-config-prod -- test ! -r /etc/serin/serin-admin/secret-keys

echo "Killing each service"
systemctl kill --signal KILL "${UNITS[@]}"
for port in 8060 8070 8080; do fetch "$port/readyz"; done
expect_units NRestarts '[1-9][0-9]*'
serin set shop/prod timeout=5
serin publish shop/prod --wait
expect_timeout 5

echo "Starting without PostgreSQL"
systemctl stop postgresql@15-main
systemctl restart serin-config@prod
expect_timeout 5
systemctl start postgresql@15-main

echo "Removing the package"
dpkg --remove serin
expect_units ActiveState inactive
