// Who may register what, and whose quota that takes.

#include "tests/e2e/registry/registry_test.h"
#include "tests/support/concurrently.h"

namespace serin::test {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

class RegistrantsTest : public PrivateRegistryTest {
 protected:
  void AwaitConfiguration() const {
    WaitUntil("the replica has caught up",
              [&] { return StatusOfReplica(replica()).revision >= LatestRevision(); });
  }

  // The app stays open.
  std::string ObserveKey() const {
    const auto key = Must(Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
        "parent: 'apps/$app/envs/dev' access_key { mode: MODE_OBSERVE }"));
    AwaitConfiguration();
    return key.secret();
  }

  static std::string Names(const std::string& app, const std::string& service) {
    return absl::StrCat("caller { app: '", app, "' } service { name: '", service, "' } ");
  }

  // Registers 10.0.0.9 by Nacos's API, from a loopback address. Returns the body and the status.
  std::string ByNacos(const std::string& service, const std::string& form = "",
                      const std::string& from = "127.0.0.1") const {
    return MustRun({"curl", "--disable", "--noproxy", "*", "--silent", "--interface", from,
                    "--write-out", " %{http_code}", "--data",
                    absl::StrCat("ip=10.0.0.9&port=80&serviceName=", service, "&", form),
                    "http://" + replica().http_address() + "/nacos/v1/ns/instance"});
  }

  absl::StatusOr<v1::Service> ServiceNamed(const std::string& id) const {
    return Call<v1::Service, v1::GetServiceRequest>("name: '" + NameOfService(id) + "'");
  }
  static std::string NameOfService(const std::string& id) {
    return "envs/dev/tenants/public/groups/DEFAULT_GROUP/services/" + id;
  }
};

TEST_F(RegistrantsTest, AKeylessCallerUsesUpOnlyItsOwnServicesWhicheverAppsItNames) {
  const std::string secret = ObserveKey();
  const DiscoveryClient flooder = At(replica());
  Concurrently(50, [&](int thread) {
    for (int i = 0; i < 40; ++i) {
      const std::string name = absl::StrCat("junk-", thread, "-", i);
      Must(flooder.Register(Names(i % 2 == 0 ? app() : name, name) + Announce(1)));
    }
    return true;
  });

  const auto full = FailsWith(reasons::kLimitExceeded, "services registered from 127.0.0.1");
  EXPECT_THAT(flooder.Register(Names("another", "more") + Announce(1)), full);
  EXPECT_THAT(At(replica(1)).Hold(Names(app(), "more") + Announce(1))->WaitForEnd(), full);
  EXPECT_THAT(ByNacos("more"), HasSubstr("the limit is 2,000"));

  EXPECT_THAT(flooder.Register(Names("", "junk-0-0") + Announce(2)), IsOk());
  EXPECT_EQ(ByNacos("of-a-neighbour", "", "127.0.0.2"), "ok 200");
  EXPECT_THAT(At(replica(), secret).Register(Names(app(), "orders") + Announce(1)), IsOk());
  EXPECT_THAT(Try<v1::CreateServiceRequest>("name: '" + NameOfService("by-hand") + "'"), IsOk());
}

TEST_F(RegistrantsTest, ClosingNamesTheServicesWhoseInstancesHaveNoKey) {
  const std::string secret = ObserveKey();
  ASSERT_EQ(ByNacos("keyed", "username=" + app() + "&password=" + secret), "ok 200");
  ASSERT_EQ(ByNacos(app()), "ok 200");
  ASSERT_EQ(ByNacos("stray"), "ok 200");

  EXPECT_THAT(Try<v1::SetAppAccessRequest>("name: 'apps/$app/envs/dev' open: false"),
              FailsWith(reasons::kInUse, "key: \"instances of " + app() + "\";"));
  const auto closed = Must(Call<v1::Environment, v1::UpdateEnvironmentRequest>(
      "environment { name: 'envs/dev' require_access_key: true }"));
  EXPECT_THAT(closed.warnings(), ::testing::ElementsAre(::testing::AllOf(
                                     HasSubstr(app()), HasSubstr("service stray"))));
}

TEST_F(RegistrantsTest, AKeylessCallerCannotFillAServiceWithInstances) {
  const std::string secret = ObserveKey();
  const std::string persistent = "persistent: true ";
  Register(persistent + Announce(1));
  Database().Run(R"sql(
    INSERT INTO instances
    SELECT (jsonb_populate_record(i, jsonb_build_object('key', i.key || n))).*
    FROM instances i, generate_series(2, 20000) n)sql");

  EXPECT_THAT(At(replica()).Register(Announce(2)), FailsWith(reasons::kLimitExceeded));
  EXPECT_THAT(At(replica()).Register(Names("", "other") + Announce(2)),
              FailsWith(reasons::kLimitExceeded));
  EXPECT_THAT(ServiceNamed("other"), FailsWith(reasons::kNotFound));

  EXPECT_THAT(At(replica()).Register(persistent + Announce(1, "weight: 2")), IsOk());
  EXPECT_THAT(At(replica(), secret).Register(Announce(2)), IsOk());
  EXPECT_EQ(ByNacos(app(), "", "127.0.0.2"), "ok 200");
}

TEST_F(RegistrantsTest, AnAppUsesUpOnlyItsOwnServices) {
  const std::string secret = EnforceKey();
  Must(At(replica(), secret).Register(Announce(1)));
  Database().Run(R"sql(
    INSERT INTO services OVERRIDING SYSTEM VALUE
    SELECT (jsonb_populate_record(s, jsonb_build_object('id', -n, 'key', s.key || n))).*
    FROM services s, generate_series(2, 10000) n)sql");

  const auto full = FailsWith(reasons::kLimitExceeded, "services of an app");
  EXPECT_THAT(At(replica(), secret).Register(Names(app(), "more") + Announce(1)), full);
  EXPECT_THAT(Try<v1::CreateServiceRequest>("name: '" + NameOfService("more") +
                                            "' service { app: '$app' }"),
              full);
  EXPECT_THAT(At(replica()).Register(Names("", "more") + Announce(1)), IsOk());
}

// dev is closed, and the test's app has a key.
class ClosedRegistryTest : public RegistrantsTest {
 protected:
  void SetUp() override {
    RegistrantsTest::SetUp();
    Must(Try<v1::UpdateEnvironmentRequest>(
        "environment { name: 'envs/dev' require_access_key: true } "
        "update_mask { paths: 'require_access_key' }"));
    secret_ = EnforceKey();
  }

  // Of a client that names `app`, by each way to register.
  void ExpectRefused(const std::string& app, const std::string& secret,
                     const std::string& service) const {
    const DiscoveryClient client = At(replica(), secret);
    const auto refused = FailsWith(reasons::kAccessKeyNeeded);
    ASSERT_THAT(client.Register(Names(app, service) + Announce(7)), refused);
    EXPECT_THAT(client.Hold(Names(app, service) + Announce(8))->WaitForEnd(), refused);
    EXPECT_THAT(ByNacos(service, "username=" + app + "&password=" + secret), EndsWith(" 403"));
  }

  void AwaitRegistry() const {
    Must(At(replica(), secret_)
             .Query(Names(app(), "any") + absl::StrCat("revision: ", RegistryRevision())));
  }

  std::string NewOpenApp() const {
    const Operator owner = NewApp();
    Must(owner.Try<v1::SetAppAccessRequest>("name: 'apps/$app/envs/dev' open: true"));
    AwaitConfiguration();
    return owner.app();
  }

  std::string secret_;
};

TEST_F(ClosedRegistryTest, NoClientCanStartTheServiceOfAnAppThatHasNoKey) {
  const std::string victim = NewApp().app();

  ExpectRefused(app(), secret_, victim);
  ExpectRefused(NewOpenApp(), "", victim);
  ExpectRefused(victim, secret_, "orders");
  ExpectRefused("", "", "orders");

  EXPECT_THAT(ServiceNamed(victim), FailsWith(reasons::kNotFound));
  EXPECT_THAT(ServiceNamed("orders"), FailsWith(reasons::kNotFound));
}

TEST_F(ClosedRegistryTest, AKeyedOrOpenAppRegistersItsOwnServices) {
  const std::string open = NewOpenApp();

  EXPECT_EQ(ByNacos(open), "ok 200");
  EXPECT_THAT(At(replica()).Register(Names(open, "carts") + Announce(1)), IsOk());
  EXPECT_EQ(ByNacos("orders", "username=" + app() + "&password=" + secret_), "ok 200");

  EXPECT_EQ(Must(ServiceNamed(open)).app(), open);
  EXPECT_EQ(Must(ServiceNamed("carts")).app(), open);
  EXPECT_EQ(Must(ServiceNamed("orders")).app(), app());
  ExpectRefused(open, "", "orders");
}

TEST_F(ClosedRegistryTest, AServiceOfNoAppIsClosedUnlessItIsShared) {
  Must(Try<v1::CreateInstanceRequest>("name: '" + NameOfService("db") +
                                      "/instances/10.0.0.1:80:DEFAULT'"));
  AwaitRegistry();
  const std::string removal = Names(app(), "db") + AddressOf(1) + "persistent: true";

  ExpectRefused(app(), secret_, "db");
  ExpectRefused(NewOpenApp(), "", "db");
  EXPECT_THAT(At(replica(), secret_).Deregister(removal), FailsWith(reasons::kAccessKeyNeeded));

  Must(Try<v1::UpdateServiceRequest>("service { name: '" + NameOfService("db") +
                                     "' metadata { key: 'serin.registrants' value: 'any-app' } }"));
  AwaitRegistry();
  EXPECT_THAT(At(replica(), secret_).Register(Names(app(), "db") + Announce(2)), IsOk());
  ExpectRefused("", "", "db");
}

TEST_F(RegistrantsTest, InAnOpenEnvironmentNoClientCanStartTheServiceOfAClosedApp) {
  Must(Try<v1::SetAppAccessRequest>("name: 'apps/$app/envs/dev' open: false"));
  AwaitConfiguration();

  EXPECT_THAT(At(replica()).Register(Announce(1)), FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_THAT(ByNacos(app()), EndsWith(" 403"));
}

}  // namespace
}  // namespace serin::test
