// What only an upgrade from release f24b991 has to do.

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "tests/e2e/upgrade/installation.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

class PartialReleasesTest : public ::testing::Test {
 protected:
  void SetUp() override { Must(site_.stack().Start()); }

  // Waits until a client in dev, of `path` under /configs, is answered with `status`.
  void AwaitStatus(const std::string& path, int status) {
    const std::string script = absl::StrCat("http_client dev /configs/", path, " | jq -j .status");
    WaitUntil(absl::StrCat(path, " gives ", status),
              [&] { return site_.Run(script) == absl::StrCat(status); });
  }

  // The namespaces that have the setting, one a line.
  std::string Partial() {
    return site_.Run(R"(
      for app in base blog legacy shop wiki; do for env in dev prod stage; do
        serin namespace list $app/$env --json | jq -r '.[].name'
      done; done | while read -r name; do
        call SecretService/GetSecrets "{\"name\": \"$name\"}" -H "Authorization: Bearer $SERIN_TOKEN"
      done | jq -r 'select(.partialReleases).name | split("/") | [.[1, 3, 7]] | join("/")' | sort)");
  }

  Installation site_{"f24b991/full"};
};

TEST_F(PartialReleasesTest, AreSetWhereKeylessClientsWereServedWithoutSecretsUntilEnforced) {
  EXPECT_EQ(Partial(),
            "base/dev/queue\nblog/dev/application\nwiki/dev/application\n"
            "wiki/dev/certificate.txt\nwiki/dev/search\n");

  // A publish does not end it.
  site_.Run("serin set blog/dev title=New; serin publish blog/dev");
  WaitUntil("a keyless client has the rest of the new release", [&] {
    return site_.Run(
               "http_client dev /configs/blog/default/application | jq -c .body.configurations") ==
           "{\"title\":\"New\"}\n";
  });

  site_.Run(
      "serin secret enforce blog/dev --force; serin secret enforce base/dev/default/queue --force");
  AwaitStatus("blog/default/application", 401);
  AwaitStatus("base/default/queue", 401);
  AwaitStatus(R"(blog/default/application "$BLOG_DEV_KEY")", 200);
  AwaitStatus("wiki/default/queue", 200);
  AwaitStatus("wiki/default/application", 200);
  EXPECT_EQ(Partial(), "wiki/dev/application\nwiki/dev/certificate.txt\nwiki/dev/search\n");
}

TEST_F(PartialReleasesTest, ElsewhereAKeylessClientIsRefusedAReleaseWithSecrets) {
  AwaitStatus("wiki/default/later", 200);
  site_.Run("serin publish wiki/dev/default/later --force");
  AwaitStatus("wiki/default/later", 401);

  // Nothing has been published here since the upgrade.
  site_.Run(R"(
    key=$(serin key list shop/dev --json | jq -r '.[0].name')
    serin key update shop/dev "${key##*/}" --mode observe)");
  AwaitStatus("shop/default/db.yaml", 200);
  AwaitStatus("shop/default/application", 401);
}

TEST(RolloutFromBeforePinnedGatesTest, KeepsItsGateAsItWasAtTheUpgrade) {
  Installation site("f24b991/full");
  Must(site.stack().Start());

  site.Run(R"(
    serin gate delete shop smoke
    serin agent shop/dev --access-key "$SHOP_DEV_KEY" --label early --out early >agent.log 2>&1 &
    trap "kill $!" EXIT
    serin rollout approve shop/dev@waiting --wait --token "$ADA_TOKEN")");

  EXPECT_EQ(site.receiver().WaitFor(1).front().target, "/checks/made-up-path?key=made-up-query");
}

TEST(WholeFileBranchTest, ServesWhatItServedUntilItIsSplit) {
  // Namespace 14 is shop/dev/default/db.yaml, and value 15 its file.
  Installation site("f24b991/full", R"sql(
    SET search_path = public;
    WITH branch AS (
      INSERT INTO namespaces (cluster_id, definition_id, parent_id)
      SELECT cluster_id, definition_id, id FROM namespaces WHERE id = 14 RETURNING id
    ), named AS (
      INSERT INTO branches (id, parent_id, name, name_key, unnamed, salt, creator)
      SELECT id, 14, 'old', 'old', false, 'salt', 'admin' FROM branch
    ), file AS (
      INSERT INTO config_values (namespace_id, key, value, base_release, definition_id,
                                 environment_id, app_id)
      SELECT namespace_id, key, value || 'pool: 2'::bytea, 1, definition_id, environment_id, app_id
      FROM config_values WHERE id = 15 RETURNING id
    ), drafted AS (
      INSERT INTO draft_items (namespace_id, key, value_id, comment, preamble, place, creator, updater)
      SELECT branch.id, 'content', file.id, '', '', 1, 'admin', 'admin' FROM branch, file
    )
    INSERT INTO releases (namespace_id, number, kind, message, author, source, value_ids, undo_to,
                          withdrawn_value_ids)
    SELECT branch.id, 1, 'publish', '', 'admin', '', ARRAY[file.id], 0, '{}' FROM branch, file;
    UPDATE namespaces n SET current_release = 1, current_release_uid = r.uid FROM releases r
    WHERE r.namespace_id = n.id AND n.parent_id = 14;)sql");
  Must(site.stack().Start());
  const auto run = [&](const std::string& script) {
    return site.Run("T=shop/dev/default/db.yaml\n" + script);
  };

  run("serin branch rules $T@old --label old; serin set $T host=db-2; serin publish $T");
  EXPECT_EQ(run("serin get $T --label old"), "host: db # The primary\r\npool: 2");
  EXPECT_EQ(run("serin branch show $T@old --json | jq .wholeFile"), "true\n");

  run("serin split $T@old; serin publish $T@old");
  EXPECT_EQ(run("serin get $T --label old"), "host: db-2 # The primary\r\npool: 2\r\n");
}

TEST(ServiceOfNoAppTest, StaysOpenToEveryAppsKeyWhereItsEnvironmentWasClosed) {
  Installation site("f24b991/full",
                    "UPDATE public.environments SET require_access_key = true WHERE name = 'dev';");
  Must(site.stack().Start());

  EXPECT_EQ(site.Run("serin service list dev --json | jq -c 'map([.app, .metadata])'"),
            R"([["",{"serin.registrants":"any-app"}],["shop",{"team":"shop"}]])"
            "\n");
}

TEST(StoredServiceTest, StaysOneForEverySpelling) {
  Installation site("f24b991/full");
  Must(site.stack().Start());

  EXPECT_EQ(site.Run(R"sh(
    serin service update CACHE/dev --metadata edited=yes >&2
    for name in Cache Fresh fresh; do
      curl -fsS --noproxy '*' "http://$HTTP_dev/nacos/v1/ns/instance" \
        -d "serviceName=$name&namespaceId=PUBLIC&groupName=default_group&ip=$name&port=80" >&2
    done
    serin service list dev --json | jq -c 'map([(.name | split("/")[-1]), .instanceCount])'
    http_client dev '/nacos/v1/ns/instance/list?serviceName=cACHE' | jq -c '[.body.hosts[].ip]')sh"),
            R"([["cache",2],["Fresh",1],["fresh",1],["orders",3]])"
            "\n"
            R"(["10.0.1.1","Cache"])"
            "\n");
}

// `serin up` makes the key file, as the operator of any other installation has to.
TEST(WithoutAKeyFileTest, PlainAccessKeysAndEndpointsWorkOnceThereIsOne) {
  Installation site("f24b991/no-key-file");
  site.StartFromSnapshots();
  site.ExpectAnswers("clients");

  for (stack::Server& server : site.stack().servers()) server.Stop();
  Must(site.stack().Start());
  site.ExpectAnswers("reads", /*allow_new_fields=*/true);
  site.ExpectAnswers("clients");
  site.Run("serin webhook ping chat");
  const http::Request ping = site.receiver().WaitFor(1).front();
  EXPECT_EQ(ping.target, "/hooks/made-up-hook");
  EXPECT_EQ(ping.Header("Authorization"), "Bearer made-up-header");
}

}  // namespace
}  // namespace serin::test
