#!/usr/bin/env bash
# Records what a release stores and what it answers, for the upgrade tests:
#
#   tests/e2e/upgrade/record.sh PROGRAMS NAME
#
# PROGRAMS is the folder of the release's programs. The recording goes to recorded/NAME, and is never
# changed afterwards. It needs what `tests/run.sh workloads` installs, and the ports 19050 to 20199.
# shellcheck disable=SC2016 # A question names its variables, which are expanded when it is asked.
set -euo pipefail

if (($# != 2)) || [[ ! -x $1/serin-admin ]]; then
  echo "Usage: $0 PROGRAMS NAME" >&2
  exit 2
fi
here=$(dirname "$(realpath "$0")")
root=$(realpath "$here/../../..")
destination=$here/recorded/$2
if [[ -e $destination ]]; then
  echo "$destination exists already." >&2
  exit 1
fi
PATH=$(realpath "$1"):$PATH:$root/build/etcd:$root/build/tools/kube-apiserver/bin
unset "${!SERIN_@}"
# shellcheck source=tests/e2e/upgrade/clients.sh
source "$here/clients.sh"
# shellcheck source=tests/e2e/upgrade/populate.sh
source "$here/populate.sh"

# The tests put their own receiver's address in this one's place.
readonly RECEIVER=127.0.0.1:19099
# 2099-01-01, which stands for "not yet".
readonly FAR_AHEAD=4070908800

work=$(mktemp -d)
pids=()
finish() {
  local status=$? i
  for ((i = ${#pids[@]} - 1; i >= 0; i--)); do stop "${pids[i]}"; done
  if ((status == 0)); then rm -r "$work"; else echo "Failed. The logs are in $work." >&2; fi
}
trap finish EXIT
cd "$work"
export XDG_CONFIG_HOME=$work/config XDG_DATA_HOME=$work/data XDG_CACHE_HOME=$work/cache-home

# Runs a server in the background. Its id is in $!.
start() {
  "$@" &>>"${1##*/}.log" &
  pids+=($!)
}

stop() { if kill "$1" 2>/dev/null; then wait "$1" || true; fi; }

await() {
  local deadline=$((SECONDS + 180))
  until eval "$1" &>/dev/null; do
    if ((SECONDS > deadline)); then
      echo "Gave up waiting for: $1" >&2
      exit 1
    fi
    sleep 0.2
  done
}

sql() { psql -XqAt -v ON_ERROR_STOP=1 "$database" -c "$1"; }

# Sets the variable $1 to $2, here and in the tests.
keep() {
  export "$1=$2"
  printf '%s=%s\n' "$1" "$2" >>"$out/variables"
}

# Adds each line of standard input, a command that prints JSON, to $1.jsonl with its answer.
ask() {
  local question answer
  while read -r question; do
    answer=$(eval "$question" </dev/null)
    jq -nc --arg question "$question" --argjson answer "$answer" '{$question, $answer}' \
      >>"$out/$1.jsonl"
  done
}

# Runs a command that must leave a change request waiting for approval.
request() { "$@" || (($? == 3)); }

# The lines that are dropped differ with pg_dump's version, and an older psql refuses them.
dump() { "$@" | grep -vE '^(\\(un)?restrict |-- Dumped )'; }

varint() {
  local number=$1
  for (( ; number > 127; number >>= 7)); do printf %02x $((number & 127 | 128)); done
  printf %02x "$number"
}

# In the table $1, replaces the hexadecimal $3 with $4 in the one row whose column $2 has it.
replace_bytes() {
  [[ $(sql "UPDATE $1 SET $2 = decode(replace(encode($2, 'hex'), '$3', '$4'), 'hex')
            WHERE position('\\x$3'::bytea IN $2) > 0 RETURNING 1") == 1 ]]
}

kube() { kubectl --kubeconfig kubeconfig --cache-dir kube-cache "$@"; }

start_kubernetes() {
  start etcd --unsafe-no-fsync --data-dir etcd --listen-client-urls http://127.0.0.1:19101 \
    --advertise-client-urls http://127.0.0.1:19101 --listen-peer-urls http://127.0.0.1:19102 \
    --initial-advertise-peer-urls http://127.0.0.1:19102 \
    --initial-cluster default=http://127.0.0.1:19102
  openssl genrsa -out accounts.key 2048 2>/dev/null
  echo "made-up,admin,admin,system:masters" >tokens.csv
  start kube-apiserver --etcd-servers http://127.0.0.1:19101 --bind-address 127.0.0.1 \
    --advertise-address 127.0.0.1 --secure-port 19103 --endpoint-reconciler-type none \
    --cert-dir kube --token-auth-file tokens.csv --authorization-mode RBAC \
    --service-cluster-ip-range 10.96.0.0/16 --service-account-issuer test \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key
  cat >kubeconfig <<END
current-context: main
contexts: [{name: main, context: {cluster: main, user: serin}}]
clusters:
  - name: main
    cluster: {server: "https://127.0.0.1:19103", certificate-authority: kube/apiserver.crt}
users: [{name: serin, user: {token: made-up}}]
END
  await "kube get --raw /readyz"
  kube create --filename "$root/tests/e2e/workloads/crds.yaml"
  kube wait --for condition=Established crd --all
  kube create namespace shop
}

# Starts a replica of the environment $1 that keeps snapshots, on the HTTP port $2 and the gRPC port
# $2 + 1000. It loads all that has been written so far, so the clients need not wait for it.
start_replica() {
  export "HTTP_$1=127.0.0.1:$2" "GRPC_$1=127.0.0.1:$(($2 + 1000))"
  start serin-config --environment="$1" --http_address="127.0.0.1:$2" \
    --grpc_address="127.0.0.1:$(($2 + 1000))" --database_url="$database" \
    --admin_credential_file=stack/secrets/config-credential --snapshot_dir="$out/snapshots/$1" \
    "${@:3}"
  await "curl -fs --noproxy '*' http://127.0.0.1:$2/readyz"
}

# Moves to $FAR_AHEAD what would otherwise expire, since no release accepts such times. These are the
# only changes that the release did not make itself.
postpone_deadlines() {
  sql "UPDATE console_sessions SET expire_time = to_timestamp($FAR_AHEAD);
       UPDATE freezes SET start_time = '2020-01-01Z', end_time = to_timestamp($FAR_AHEAD)"
  replace_bytes change_requests request "$(varint "$scheduled_time")" "$(varint $FAR_AHEAD)"
  # A judgment's timeout of 89 days becomes 0, which is none, in as many bytes.
  replace_bytes rollouts state "$(varint $((89 * 86400000)))" 8080808000
}

check_no_table_is_empty() {
  local table
  for table in $(sql "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"); do
    if [[ -z $(sql "SELECT 1 FROM $table LIMIT 1") ]]; then
      echo "The table $table is empty: add to populate.sh." >&2
      exit 1
    fi
  done
}

record_full() {
  out=$work/recording/full
  mkdir -p "$out"
  start node -e "require('http').createServer((_, reply) => reply.end())
                   .listen(${RECEIVER#*:}, '${RECEIVER%:*}')"
  start_kubernetes
  start serin up --data stack --port-offset 11000 --kubeconfig "$work/kubeconfig"
  await "test -e stack/env"
  # shellcheck source=/dev/null
  source stack/env
  database=$SERIN_DATABASE_URL
  unset SERIN_DATABASE_URL

  populate
  await '[[ -z $(sql "SELECT 1 FROM webhook_deliveries WHERE due_time IS NOT NULL") ]]'
  postpone_deadlines
  local replica=(--admin_address=127.0.0.1:20060 --secret_key_file=stack/secrets/secret-keys)
  start_replica dev 19180 "${replica[@]}"
  start_replica prod 19181 "${replica[@]}"
  ask_questions
  stop "${pids[-1]}"
  stop "${pids[-2]}"

  check_no_table_is_empty
  dump pg_dump "$database" >"$out/database.sql"
  dump pg_dumpall --roles-only --dbname "$database" >"$out/roles.sql"
  cp -r stack/secrets cache config "$out"
}

# Another database on the same server, with services that are started by hand.
record_without_key_file() {
  out=$work/recording/no-key-file
  mkdir -p "$out"
  sql "CREATE DATABASE plain"
  database=${database%/*}/plain
  start serin-admin --http_address=127.0.0.1:19160 --grpc_address=127.0.0.1:20160 \
    --database_url="$database" --environments=dev=127.0.0.1:20182,prod=127.0.0.1:20183 \
    --portal_credential_file=stack/secrets/portal-credential \
    --config_credential_file=stack/secrets/config-credential \
    --bootstrap_token_file=stack/secrets/admin-token
  start serin-portal --http_address=127.0.0.1:19170 --grpc_address=127.0.0.1:20170 \
    --admin_address=127.0.0.1:20160 --admin_credential_file=stack/secrets/portal-credential
  export SERIN_PORTAL=127.0.0.1:20170 SERIN_PORTAL_URL=http://127.0.0.1:19170
  await "serin whoami"

  populate_without_key_file
  start_replica dev 19182 --admin_address=127.0.0.1:20160
  start_replica prod 19183 --admin_address=127.0.0.1:20160
  ask_questions_without_key_file
  stop "${pids[-1]}"
  stop "${pids[-2]}"

  dump pg_dump "$database" >"$out/database.sql"
  cp -r "$work/recording/full/roles.sql" stack/secrets "$out"
  rm "$out/secrets/secret-keys"
}

record_full
record_without_key_file
if grep -rlIwF -e "$work" -e "$root" -e "$(hostname)" recording; then
  echo "Those files name this machine." >&2
  exit 1
fi
mkdir -p "$here/recorded"
cp -r recording "$destination"
echo "Recorded $destination."
