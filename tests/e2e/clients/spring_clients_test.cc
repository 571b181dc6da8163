#include <set>

#include "serin/v1/clients.pb.h"
#include "serin/v1/keys.pb.h"
#include "tests/e2e/clients/spring_test.h"

namespace serin::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class SpringClientsTest : public SpringTest {
 protected:
  std::string NewKey(const Operator& owner, const std::string& mode) const {
    return Must(owner.Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
                    "parent: 'apps/$app/envs/dev' access_key { mode: " + mode + " }"))
        .secret();
  }

  std::string Who(const std::string& options, const std::string& headers = "") const {
    return FirstSource(Spring("/default", options), headers).at("who");
  }

  v1::ListClientsResponse AwaitClients(int count) const {
    v1::ListClientsResponse listed;
    WaitUntil("the clients are listed", [&] {
      listed = Must(Call<v1::ListClientsResponse, v1::ListClientsRequest>("parent: '$ns'"));
      return listed.clients_size() == count;
    });
    return listed;
  }
};

TEST_F(SpringClientsTest, AKeyGuardsEveryRoute) {
  Release({{"who", "stable"}});
  PublishFile("notes.txt", "hello");
  EXPECT_EQ(Who("", Basic("user", "of the server before")), "stable");

  const std::string secret = NewKey(*this, "MODE_ENFORCE");
  const std::string anothers = NewKey(NewApp(), "MODE_ENFORCE");
  for (const std::string& target :
       {Spring(), Spring("-default.yml"), Spring("/default/main/notes.txt")}) {
    SCOPED_TRACE(target);
    EXPECT_EQ(Get(target, Basic("user", secret)).status, 200);
    EXPECT_THAT(Get(target), IsHttpError(401, "spring.cloud.config.password"));
    EXPECT_EQ(Get(target, Basic(app(), anothers)).status, 401);
    EXPECT_EQ(Get(target, "Authorization: Basic !\r\n").status, 401);
  }
  EXPECT_EQ(Get(Spring("/default/main/missing.txt")).status, 401);
}

TEST_F(SpringClientsTest, ASecretInOneFileRefusesTheWholeAnswerWithoutAKey) {
  Release({{"who", "stable"}});
  const std::string secret = NewKey(*this, "MODE_OBSERVE");
  CreateNamespace("application-prod");
  const std::string prod = "dev/default/application-prod";
  ASSERT_EQ(
      Serin({"secret", "set", app() + "/" + prod, "password"}, {.input = "hunter2"}).exit_code, 0);
  Publish(prod);

  EXPECT_EQ(Get(Spring()).status, 200);
  EXPECT_THAT(Get(Spring("/prod")), IsHttpError(401, "has secrets"));
  EXPECT_EQ(FirstSource(Spring("/prod"), Basic("user", secret)).at("password"), "hunter2");
}

TEST_F(SpringClientsTest, ASharedAppsWithheldSecretRefusesEveryRoute) {
  Release({{"who", "stable"}});
  PublishFile("db.txt", "${db.pw}");
  const std::string key = Basic("user", NewKey(*this, "MODE_OBSERVE"));
  for (const std::string marked : {"db.pw", "content"}) {
    SCOPED_TRACE(marked);
    const Operator lib = NewApp();
    const std::string base = lib.app() + ".yml";
    const std::string prod = lib.app() + "-prod.yml";
    const std::string target = lib.app() + "/dev/default/" + prod;
    for (const std::string& ns : {base, prod}) lib.CreatePublicNamespace(ns);
    PublishAs(lib, base, "db: {host: test-db, pw: test}\n");
    PublishAs(lib, prod, "db: {host: prod-db, pw: s3cr3t}\n");
    ASSERT_EQ(Serin({"secret", "mark", target, marked}).exit_code, 0);

    const std::string shared = "/shared=" + lib.app();
    const std::string share = "serin secret share " + target + " " + app();
    const auto routes = {"/prod", "-prod.properties", "-prod.yml", "-prod.json",
                         "/prod/main/db.txt"};
    for (const char* rest : routes) {
      EXPECT_THAT(Get(Spring(rest, shared)), IsHttpError(401, share)) << rest;
      EXPECT_THAT(Get(Spring(rest, shared), key), IsHttpError(403, share)) << rest;
    }
    EXPECT_THAT(Get(Spring("/prod/main/" + base + "?resolvePlaceholders=false", shared), key),
                IsHttpError(403, share));
    EXPECT_EQ(Get(Spring("/default", shared)).status, 200);

    ASSERT_EQ(Serin({"secret", "share", target, app()}).exit_code, 0);
    for (const char* rest : routes) {
      EXPECT_EQ(Get(Spring(rest, shared)).status, 401) << rest;
      EXPECT_THAT(Get(Spring(rest, shared), key).body, HasSubstr("s3cr3t")) << rest;
    }
  }
}

TEST_F(SpringClientsTest, ASecretThatWouldRefuseAnotherAppsClientNeedsForce) {
  Release({{"who", "stable"}});
  const std::string key = Basic("user", NewKey(*this, "MODE_ENFORCE"));
  const Operator lib = NewApp();
  const std::string target = lib.app() + "/dev/default/" + lib.app();
  lib.CreatePublicNamespace(lib.app());
  lib.Release({{"host", "db"}}, "dev/default/" + lib.app());
  ASSERT_EQ(Get(Spring("/default", "/id=sp1/shared=" + lib.app()), key).status, 200);
  WaitUntil("it is listed",
            [&] { return absl::StrContains(Serin({"clients", target}).out, "sp1"); });
  ASSERT_EQ(Serin({"secret", "set", target, "pw"}, {.input = "s3cr3t"}).exit_code, 0);

  EXPECT_THAT(Serin({"publish", target, "--yes"}).err,
              ContainsRegex("error: .*lock out live clients: .sp1"));

  ASSERT_EQ(Serin({"secret", "share", target, app()}).exit_code, 0);
  const Outcome shared = Serin({"publish", target, "--yes"});
  EXPECT_EQ(shared.exit_code, 0) << shared.err;
}

TEST_F(SpringClientsTest, AStrangersSecretRefusesNothing) {
  Release({{"who", "stable"}});
  const Operator stranger = NewApp();
  const std::string ns = app() + "-prod.yml";
  stranger.CreatePublicNamespace(ns);
  PublishAs(stranger, ns, "who: stranger\n");
  ASSERT_EQ(Serin({"secret", "mark", stranger.app() + "/dev/default/" + ns, "who"}).exit_code, 0);
  EXPECT_EQ(Get(Spring("-prod.properties")).body, "who: stable\n");
}

TEST_F(SpringClientsTest, ABranchPicksByLabelIdAddressAndPercentage) {
  Release({{"who", "stable"}});
  StartGray({{"who", "gray"}}, "labels: 'canary' client_ids: 'web-1' ips: '10.1.0.0/16'");
  for (const std::string options : {"/label=a/label=canary", "/id=web-1", "/ip=10.1.2.3"})
    EXPECT_EQ(Who(options), "gray") << options;
  EXPECT_EQ(Who("", "X-Forwarded-For: 10.1.2.3, 10.2.0.1\r\n"), "gray");
  EXPECT_EQ(Who("/label=/id="), "stable");

  SetRules({"percent: 50"});
  std::set<std::string> seen;
  for (int i = 0; i < 40; ++i) {
    const std::string ip = absl::StrCat("10.0.0.", i);
    const std::string who = Who("/ip=" + ip);
    EXPECT_EQ(who, Resolved("ip: '" + ip + "'").at("who"));
    seen.insert(who);
  }
  EXPECT_EQ(seen.size(), 2);
}

TEST_F(SpringClientsTest, AClientIsListedButNotWaitedFor) {
  Release({{"who", "one"}});
  EXPECT_EQ(Get(Spring("/default/gone", "/id=failed")).status, 404);
  EXPECT_EQ(Who("/id=web-1"), "one");
  const v1::Client client = AwaitClients(1).clients(0);
  EXPECT_EQ(client.id(), "web-1");
  EXPECT_EQ(client.protocol(), v1::Client::PROTOCOL_SPRING);
  EXPECT_EQ(client.progress(), v1::Client::PROGRESS_CURRENT);
  EXPECT_FALSE(client.watching());

  Set({{"who", "two"}});
  const Outcome published = Serin({"publish", app() + "/dev", "--wait"});
  EXPECT_EQ(published.exit_code, 0) << published;
  EXPECT_THAT(published.out + published.err, HasSubstr("Not waiting for 1"));
  EXPECT_THAT(Serin({"clients", app() + "/dev"}).out,
              ContainsRegex("web-1 .* spring .*outdated, not watching"));
}

TEST_F(SpringClientsTest, ARolloutIsNotFailedByClientsThatFetchAndGoQuiet) {
  Release({{"who", "stable"}});
  Connect("id: 'watcher'");
  AwaitClients(1);
  Set({{"who", "new"}});
  Program rollout({BuiltProgram("serin"), "publish", app() + "/dev", "--gradual", "--steps", "100",
                   "--bake", "5s", "--liveness-only", "--wait"},
                  AsUser());

  WaitUntil("a client gets the change", [&] { return Who("/id=once") == "new"; });
  WaitUntil("the rollout ends", [&] { return Who("/id=again") == "new" && !rollout.IsRunning(); });
  const Outcome outcome = rollout.Wait();
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_EQ(Who("/id=later"), "new");
}

}  // namespace
}  // namespace serin::test
