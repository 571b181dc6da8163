#!/usr/bin/env bash
# For fresh-root.sh, which runs it in a throw-away root: sets the package up as its manual says, and
# starts each unit's command as systemd would. It uses the usual ports.
set -euo pipefail

export SERIN_OWNER_PASSWORD=owner SERIN_READER_PASSWORD=reader
services=()
trap 'kill "${services[@]}"; wait; pg_ctlcluster 15 main stop' EXIT
pg_ctlcluster 15 main start
setpriv --reuid postgres psql --file /usr/share/serin/roles.sql
# shellcheck disable=SC2016  # Markdown's backticks.
sed -n '/^```bash/,/^```$/{/^```/!p}' /usr/share/doc/serin/deploying.md | bash -eu

# What StateDirectory= makes.
install -d -o serin-config /var/lib/serin-config/prod
for unit in serin-admin serin-portal serin-config@; do
  setting() { sed -n "s/^$1=//p" "/usr/lib/systemd/system/$unit.service" | sed 's|%i|prod|g; s|%S|/var/lib|g'; }
  # shellcheck disable=SC2046  # Each word is a variable.
  env -i $(setting Environment) $(cat "$(setting EnvironmentFile | head -n 1)") \
    setpriv --reuid "$(setting User)" --regid "$(setting User)" --clear-groups "$(setting ExecStart)" &
  services+=($!)
done
for port in 8060 8070 8080; do
  curl -fsS --retry 30 --retry-delay 1 --retry-all-errors "http://127.0.0.1:$port/readyz"
done

SERIN_TOKEN=$(</etc/serin/serin-admin/admin-token)
export SERIN_PORTAL=127.0.0.1:9070 SERIN_TOKEN
serin app create shop
serin set shop/prod timeout=30
serin publish shop/prod --wait
curl -fsS --retry 10 --retry-all-errors http://127.0.0.1:8080/configs/shop/default/application | grep '"timeout":"30"'
curl -fsSL http://127.0.0.1:8070/ | grep -i '<title>serin'
