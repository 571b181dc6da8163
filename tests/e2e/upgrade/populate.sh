# shellcheck shell=bash disable=SC2016,SC2034,SC2154
# What record.sh stores, and the questions whose answers it keeps. Every secret here is made up.
#
# `dev` is open. `prod` is closed and needs an approval. `stage` is frozen, and has no replica.
#
#   shop    has an enforced key in dev and prod, secrets, branches, rollouts and a workload
#   blog    has an observed key in dev, and a secret there that its keyless clients do not get
#   wiki    has no key, and a secret in a namespace, a file and a branch
#   base    has a public namespace with a secret, which it shares with shop
#   legacy  was imported

release() {
  serin set "$@"
  serin publish "$1" -m "Set ${2%%=*}"
}

secret() { printf %s "$3" | serin secret set "$1" "$2"; }

populate_apps() {
  local app env
  serin env create stage --description "Before production"
  for app in shop blog wiki base; do serin app create "$app"; done
  keep SHOP_DEV_KEY "$(serin key create shop/dev)"
  keep SHOP_PROD_KEY "$(serin key create shop/prod)"
  keep SHOP_DISABLED_KEY "$(serin key create shop/prod --mode disabled)"
  keep BLOG_DEV_KEY "$(serin key create blog/dev --mode observe)"

  printf '# Seconds\ntimeout = 30\npool = 8\n\nname = 店铺 😀\n' | serin import shop/dev -
  serin publish shop/dev -m "First release"
  release shop/dev timeout=0
  serin rollback shop/dev
  release shop/stage timeout=20 pool=2
  release shop/prod timeout=10 pool=64
  for env in dev prod; do
    secret "shop/$env" db.password "made-up-shop-$env"
    serin publish "shop/$env"
  done
  serin cluster create shop/dev eu
  release shop/dev/eu timeout=60 pool=4
  serin namespace create shop db.yaml
  printf 'host: db # The primary\r\n' | serin import shop/dev/default/db.yaml -
  serin set shop/dev pool=9
  serin publish shop/dev shop/dev/default/db.yaml -m "Two together"
  printf 'required: [pool]\nproperties: {pool: {type: integer, minimum: 1}}\n' >schema.yaml
  serin schema set shop application schema.yaml

  serin namespace create shop gone
  release shop/dev/default/gone token=made-up-deleted
  serin namespace delete shop gone

  secret blog/dev api.token made-up-blog
  release blog/dev title=Blog
  release blog/prod title=Closed

  secret wiki/dev smtp.password made-up-wiki
  release wiki/dev theme=dark
  serin namespace create wiki plain
  release wiki/dev/default/plain language=en
  serin namespace create wiki certificate.txt
  serin secret mark wiki/dev/default/certificate.txt
  echo made-up-certificate | serin import wiki/dev/default/certificate.txt -
  serin publish wiki/dev/default/certificate.txt
  # Only its branch has a secret.
  serin namespace create wiki search
  release wiki/dev/default/search engine=old
  serin branch create wiki/dev/default/search
  secret wiki/dev/default/search@gray search.key made-up-search
  release wiki/dev/default/search@gray engine=new
  serin branch rules wiki/dev/default/search@gray --label canary
  # Its secret has not been published.
  serin namespace create wiki later
  release wiki/dev/default/later ready=no
  secret wiki/dev/default/later later.key made-up-later

  serin namespace create base queue --public
  secret base/dev/default/queue queue.password made-up-queue
  release base/dev/default/queue host=queue.example.com size=10
  serin secret share base/dev/default/queue shop
  serin namespace override shop/dev queue
  release shop/dev/default/queue size=99
}

populate_people() {
  local user
  for user in ada grace left; do serin user create "$user"; done
  serin group create oncall ada grace
  serin grant add ada --role owner --on shop
  serin grant add grace --role releaser --on shop/prod
  serin grant add grace --role editor --on shop/dev/eu/application
  serin grant add group:oncall --role viewer --on '*/dev'
  # Grants that outlive what they are on.
  serin cluster create wiki/dev old
  serin grant add left --role editor --on wiki/dev/old
  serin cluster delete wiki/dev old

  keep ADA_PASSWORD made-up-password
  serin user password ada <<<"$ADA_PASSWORD"
  keep ADA_COOKIE "$(sign_in ada "$ADA_PASSWORD" | jq -r .)"
  sign_in grace not-her-password || true
  keep ADA_TOKEN "$(serin token create laptop --user ada --expires never)"
  keep ADA_CHILD_TOKEN "$(serin token create child --expires never --token "$ADA_TOKEN")"
  keep ADA_LIMITED_TOKEN "$(serin token create ci --user ada --expires never --role editor \
    --on shop/dev --open-api-rate 50)"
  keep GRACE_TOKEN "$(serin token create review --user grace --expires never)"
  keep REVOKED_TOKEN "$(serin token create lost --user grace --expires never)"
  serin token revoke lost --user grace
  keep DISABLED_TOKEN "$(serin token create old --user left --expires never)"
  serin user disable left
  serin login "$SERIN_PORTAL" --context grace <<<"$GRACE_TOKEN"
  serin login "$SERIN_PORTAL" --context ada <<<"$ADA_TOKEN"
}

# Starts the branch $1 of shop/dev, with one key.
branch() {
  serin branch create shop/dev "$1"
  release "shop/dev@$1" "$2"
}

populate_branches() {
  branch promoted feature=on
  serin branch promote shop/dev@promoted
  branch abandoned feature=off
  serin branch abandon shop/dev@abandoned
  branch gray timeout=5
  serin unset shop/dev@gray name
  serin publish shop/dev@gray
  serin branch rules shop/dev@gray --label canary --ip 10.0.0.7 --client-id web-7
  branch half timeout=15
  serin branch create shop/dev unpublished
  serin set shop/dev@unpublished timeout=1
}

populate_rollouts() {
  serin endpoint create checks "http://$RECEIVER/checks/made-up-path?key=made-up-query" --on shop \
    --header 'Authorization: Bearer made-up-header' --header 'X-Team: shop'
  serin endpoint create chat "http://$RECEIVER/hooks/made-up-hook"
  serin endpoint create prometheus "http://$RECEIVER"
  keep WEBHOOK_SECRET "$(serin webhook create chat --endpoint chat --on shop/prod --event request)"
  serin gate create shop smoke --webhook checks --interval 1s
  serin gate create shop errors --prometheus prometheus --query 'sum(errors)' --max 0.01 --force

  echo 'stages: [{type: grayRelease, labels: [nobody]}, {type: promote}]' >quick.yaml
  serin pipeline save shop quick.yaml
  echo 'stages: [{type: grayRelease, labels: [nobody]}, {type: manualJudgment}]' >careful.yaml
  serin pipeline save shop careful.yaml
  branch succeeded retries=3
  serin rollout start shop/dev@succeeded --pipeline quick --wait
  local verb
  for verb in abort reject; do
    branch "$verb" retries=0
    serin rollout start "shop/dev@$verb" --pipeline careful
    await "serin rollout show shop/dev@$verb | grep 'waiting for approval'"
    serin rollout "$verb" "shop/dev@$verb" -m "Not today"
    await "serin rollout show shop/dev@$verb --json | jq -e .endTime"
  done

  cat >careful.yaml <<'END'
parameterConfig: [{name: bake, default: 1s}]
stages:
  - {type: grayRelease, labels: [early]}
  - {type: manualJudgment, instructions: Look at the dashboard, timeout: 89d}
  - {type: healthGate, bake: "${parameters.bake}", gates: [smoke]}
  - {type: promote}
END
  serin pipeline save shop careful.yaml
  branch waiting retries=5
  serin rollout start shop/dev@waiting --pipeline careful
  await "serin rollout show shop/dev@waiting | grep 'waiting for approval'"
  serin branch rules shop/dev@half --percent 50
  serin set shop/dev unpublished=yes
}

populate_registry() {
  serin service create orders/dev --app shop --metadata team=shop
  serin instance add orders/dev 10.0.0.7:8080 --metadata version=1
  serin instance add orders/dev '[fd00::8]:8080' --metadata version=2
  serin instance add orders/dev 10.0.0.9:8080 --metadata version=1
  serin instance update orders/dev 10.0.0.7:8080 --weight 5 --metadata zone=a
  serin instance drain orders/dev 10.0.0.9:8080
  serin service update orders/dev --protect-threshold 0.5 --split version=2:10
  # A keyless client's, which belongs to no app.
  curl -fsS --noproxy '*' http://127.0.0.1:19080/nacos/v1/ns/instance \
    -d 'serviceName=cache&ip=10.0.1.1&port=6379&ephemeral=false'
}

# Runs `serin deploy`, and meanwhile reports the pods ready, as Kubernetes's controllers would.
deploy() {
  local deploying generation
  serin deploy shop/dev --wait --timeout 1m "$@" &
  deploying=$!
  while kill -0 $deploying 2>/dev/null; do
    generation=$(kube get -n shop deployment shop -o 'jsonpath={.metadata.generation}') || continue
    kube patch -n shop deployment shop --subresource status --type merge --patch '{"status": {
      "observedGeneration": '"$generation"', "replicas": 2, "updatedReplicas": 2,
      "readyReplicas": 2, "availableReplicas": 2}}'
  done
  wait $deploying
}

populate_workloads() {
  serin kube bind shop/dev --namespace shop --propagation 0s --drain 0s
  echo 'spec: {containers: [{name: web, image: "shop:1", ports: [{containerPort: 80}]}]}' >pod.yaml
  deploy -f pod.yaml --replicas 2 --mesh
  deploy --image shop:2
}

populate_import() {
  call ImportService/ImportData '{
    "users": [{"name": "users/consumer.ci"}],
    "tokens": [{"token": {"name": "users/consumer.ci/tokens/apollo-1"}, "secret": "made-up-apollo"}],
    "apps": [{"name": "apps/legacy"}],
    "accessKeys": [{"parent": "apps/legacy/envs/prod", "mode": "MODE_ENFORCE",
                    "secret": "made-up-imported-key"}],
    "namespaces": [{
      "draft": {"name": "apps/legacy/envs/prod/clusters/default/namespaces/application",
                "items": [{"key": "from", "value": "apollo"}]},
      "served": {"releases": [{"id": 7, "entries": [{"key": "from", "value": "apollo"}],
                               "author": "ada", "createTime": "2024-03-01T04:00:00Z"}]}}],
    "grants": [{"grant": {"grantee": "users/consumer.ci", "role": "ROLE_VIEWER",
                          "scope": "apps/legacy"}}]}' -H "Authorization: Bearer $SERIN_TOKEN"
}

# Request 1 is applied, 2 withdrawn, 3 scheduled and 4 pending.
populate_guards() {
  serin env update prod --require-access-key true --required-approvals 1
  serin set shop/prod timeout=11
  request serin publish shop/prod -m "Applied"
  serin request approve shop 1 --token "$GRACE_TOKEN"
  serin set shop/prod timeout=0
  request serin publish shop/prod -m "Withdrawn"
  serin request close shop 2
  serin set wiki/dev/default/plain language=fr
  scheduled_time=$(date -d '+300 days' +%s)
  serin publish wiki/dev/default/plain -m "Scheduled" --revert-after 1d \
    --at "$(date -u -d "@$scheduled_time" +%FT%TZ)"
  serin set shop/prod timeout=12 --token "$ADA_TOKEN"
  request serin publish shop/prod -m "Pending" --token "$ADA_TOKEN"
  serin freeze create stage --until 2d --reason "The sale"
}

populate() {
  populate_apps
  populate_people
  populate_branches
  populate_rollouts
  populate_registry
  populate_workloads
  populate_import
  populate_guards
}

# What depends on the replicas, the cluster or the time of asking is left out of the answers.
ask_questions() {
  ask reads <<'END'
serin env list --json | jq 'map(del(.configAddress, .etag))'
serin app list --json
serin cluster list shop --json
serin namespace list shop --json
serin namespace list shop/dev --json
serin namespace list wiki/dev --json
serin namespace list --public --json
serin export shop/dev --json
serin export shop/dev | jq -Rs .
serin export shop/dev@unpublished --json
serin export shop/dev/default/db.yaml | jq -Rs .
serin diff shop/dev --json
serin history shop/dev --json
serin history shop/dev --release 2 --json
serin history legacy/prod --json
serin get shop/dev --label canary --explain --json | jq 'del(.revision)'
serin get shop/dev/default/queue --json
serin get shop/stage --json
serin search timeout --json
serin branch list shop/dev --all --json
serin schema show shop application --json
serin key list shop/prod --json
serin key list blog/dev --json
serin secret list base/dev/default/queue --json
serin secret reveal shop/prod db.password | jq -Rs .
serin secret reveal wiki/dev/default/certificate.txt | jq -Rs .
serin secret reveal wiki/dev/default/later later.key --draft | jq -Rs .
serin user list --json
serin group show oncall --json
serin grant list --json | jq 'map(select(.grantee != "users/left"))'
serin token list --user ada --json
serin whoami --json --token "$ADA_TOKEN"
serin whoami --json --token "$ADA_CHILD_TOKEN"
serin whoami --json --token "$ADA_LIMITED_TOKEN"
serin whoami --json --token made-up-apollo
call AccessService/GetCaller '{}' -H "Authorization: Bearer $REVOKED_TOKEN" 2>/dev/null | jq .code || true
call AccessService/GetCaller '{}' -H "Authorization: Bearer $DISABLED_TOKEN" 2>/dev/null | jq .code || true
caller_with "$ADA_COOKIE"
caller_with "$(sign_in ada "$ADA_PASSWORD" | jq -r .)"
serin context list --json | jq 'map(del(.portal))'
serin whoami --json --context grace
serin endpoint list --json
serin gate list shop --json
serin pipeline list shop --json
serin pipeline history shop careful --json
serin pipeline show shop careful --version 1 | jq -Rs .
serin rollout list shop --json
serin rollout show shop/dev 3 --events --json
serin webhook list --json
serin webhook deliveries chat --json
serin request list --all --json
serin request show shop 4 --json
serin freeze list --json
serin service list dev --json
serin instance list orders/dev --json
serin kube list --json
serin workload list shop --json | jq 'map({name, state, generation, cluster, namespace, replicas, port, mesh, images: .stable.images})'
serin audit list shop/prod --kind change --json
END
  ask clients <<'END'
http_client dev /configs/shop/default/application "$SHOP_DEV_KEY"
http_client dev /configs/shop/default/application
http_client dev '/configs/shop/default/application?label=canary' "$SHOP_DEV_KEY"
http_client dev '/configs/shop/default/application?label=early' "$SHOP_DEV_KEY"
http_client dev '/configs/shop/default/application?ip=10.0.0.7' "$SHOP_DEV_KEY"
for n in {1..12}; do http_client dev "/configs/shop/default/application?ip=10.0.1.$n" "$SHOP_DEV_KEY"; done | jq -s 'map(.body.configurations.timeout)'
http_client dev /configs/shop/eu/application "$SHOP_DEV_KEY"
http_client dev /configs/shop/default/db.yaml "$SHOP_DEV_KEY"
http_client dev /configs/shop/default/queue "$SHOP_DEV_KEY"
http_client dev /configs/shop/default/gone "$SHOP_DEV_KEY"
http_client dev /configs/blog/default/application "$BLOG_DEV_KEY"
http_client dev /configs/blog/default/application
http_client dev /configs/blog/default/application wrong-key
http_client dev /configs/blog/default/queue "$BLOG_DEV_KEY"
http_client dev /configs/wiki/default/application
http_client dev /configs/wiki/default/plain
http_client dev /configs/wiki/default/later
http_client dev /configs/wiki/default/search
http_client dev '/configs/wiki/default/search?label=canary'
http_client dev /configs/wiki/default/certificate.txt
http_client dev /configs/wiki/default/queue
http_client dev /configs/base/default/queue
http_client dev /configs/no-such-app/default/queue
http_client prod /configs/shop/default/application "$SHOP_PROD_KEY"
http_client prod /configs/shop/default/application "$SHOP_DISABLED_KEY"
http_client prod /configs/shop/default/application "$SHOP_DEV_KEY"
http_client prod /configs/blog/default/application
http_client prod /configs/legacy/default/application made-up-imported-key
http_client dev '/nacos/v1/ns/instance/list?serviceName=orders' | jq .body.hosts
http_client dev '/nacos/v1/ns/instance/list?serviceName=cache' | jq .body.hosts
grpc_client shop/dev --access-key "$SHOP_DEV_KEY"
grpc_client shop/dev --access-key "$SHOP_DEV_KEY" --label canary
grpc_client shop/dev/default/queue --access-key "$SHOP_DEV_KEY"
grpc_client shop/prod --access-key "$SHOP_PROD_KEY"
grpc_client blog/dev --access-key "$BLOG_DEV_KEY"
grpc_client blog/dev
grpc_client wiki/dev
grpc_client wiki/dev/default/search --label canary
grpc_client base/dev/default/queue
END
  ask cached <<'END'
cached_agent shop/prod --access-key "$SHOP_PROD_KEY"
cached_agent wiki/dev
cached_run shop/prod db.password --access-key "$SHOP_PROD_KEY"
END
}

populate_without_key_file() {
  serin app create shop
  keep SHOP_PROD_KEY "$(serin key create shop/prod)"
  release shop/dev timeout=30
  release shop/prod timeout=10
  serin endpoint create chat "http://$RECEIVER/hooks/made-up-hook" \
    --header 'Authorization: Bearer made-up-header'
  keep WEBHOOK_SECRET "$(serin webhook create chat --endpoint chat --event request)"
}

ask_questions_without_key_file() {
  ask reads <<'END'
serin env list --json | jq 'map(del(.configAddress, .etag))'
serin history shop/prod --json
serin key list shop/prod --json
serin endpoint list --json
serin webhook list --json
END
  ask clients <<'END'
http_client dev /configs/shop/default/application
http_client prod /configs/shop/default/application
http_client prod /configs/shop/default/application "$SHOP_PROD_KEY"
grpc_client shop/prod --access-key "$SHOP_PROD_KEY"
END
}
