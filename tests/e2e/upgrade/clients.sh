# shellcheck shell=bash
# Clients of a config service, for the questions in a recording. Each prints one JSON value.
# The replica of `dev` is at $GRPC_dev and $HTTP_dev, and so on.

# http_client ENV PATH [KEY]: one of Apollo's clients.
http_client() {
  local address=HTTP_$1 path=$2 now app signature headers=()
  if (($# > 2)); then
    now=$(date +%s%3N) app=$(cut -d/ -f3 <<<"$path")
    signature=$(printf '%s\n%s' "$now" "$path" | openssl dgst -sha1 -hmac "$3" -binary | base64)
    headers=(-H "Timestamp: $now" -H "Authorization: Apollo $app:$signature")
  fi
  curl -sS --noproxy '*' -w '\n%{http_code}' "${headers[@]}" "http://${!address}$path" |
    jq -sc '{status: .[-1]} + if .[-1] == 200 then {body: .[0]} else {} end'
}

# grpc_client TARGET [OPTION...]: an agent that has no cache.
grpc_client() (
  address=GRPC_$(cut -d/ -f2 <<<"$1") folder=$(mktemp -d)
  trap 'rm -r "$folder"' EXIT
  serin agent --once --json --config "${!address}" --client-id web-1 --cache-dir "$folder/cache" \
    --out "$folder/out" "$@" >"$folder/view" &&
    jq -c --rawfile file "$folder/out" '{viewId, releases, $file}' "$folder/view"
)

# cached_agent TARGET [OPTION...]: an agent whose cache is in ./cache. The cache is named after the
# path of the agent's file, so that is the same on every machine.
cached_agent() (
  address=GRPC_$(cut -d/ -f2 <<<"$1") folder=/tmp/serin-upgrade-agent
  mkdir -p "$folder" && exec 9<"$folder" && flock 9 || exit
  trap 'rm -r "$folder"' EXIT
  SERIN_CACHE_NAME=recorded serin agent --once --config "${!address}" --client-id web-1 \
    --cache-dir cache --out "$folder/out" "$@" >&2 && jq -Rs . "$folder/out"
)

# cached_run TARGET KEY [OPTION...]: the same for `serin run`.
cached_run() (
  set -o pipefail
  address=GRPC_$(cut -d/ -f2 <<<"$1")
  SERIN_CACHE_NAME=recorded serin run "$1" --config "${!address}" --client-id web-1 \
    --cache-dir cache "${@:3}" -- printenv "$2" | jq -R .
)

# call SERVICE/METHOD REQUEST [CURL_OPTION...]: the portal's JSON API.
call() {
  curl -sS --fail-with-body --noproxy '*' -H 'Content-Type: application/json' --data-binary "$2" \
    "${@:3}" "$SERIN_PORTAL_URL/serin.v1.$1"
}

# sign_in USER PASSWORD: prints the session's cookie, as a JSON string.
sign_in() (
  set -o pipefail
  curl -sS --noproxy '*' -o /dev/null -D - -H 'X-Serin-Console: 1' \
    --data-binary "$(jq -nc --arg user "$1" --arg password "$2" '{$user, $password}')" \
    "$SERIN_PORTAL_URL/console/sign-in" | grep -o 'serin_session=[0-9a-f]*' | jq -R .
)

# caller_with COOKIE: who a session of the console is.
caller_with() { call AccessService/GetCaller '{}' -H 'X-Serin-Console: 1' -H "Cookie: $1"; }
