// Naming over Nacos's gRPC protocol, message by message. tests/compat has the real clients.

#include <csignal>
#include <future>
#include <string>
#include <vector>

#include "serin/v1/registry.pb.h"
#include "tests/e2e/nacos/protocol_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

template <typename Base>
class NacosGrpcNamingTestOn : public Base {
 protected:
  using Wire = Base::Wire;

  Json Service(Json more = Json::object()) const {
    more.update(
        {{"namespace", "public"}, {"groupName", "DEFAULT_GROUP"}, {"serviceName", this->app()}});
    return more;
  }

  static Json Host(int number) { return {{"ip", absl::StrCat("10.0.0.", number)}, {"port", 80}}; }

  NacosMessage Change(const Wire& wire, const std::string& type, const Json& instance,
                      const std::string& request = "InstanceRequest") const {
    return this->Ask(wire, request, Service({{"type", type}, {"instance", instance}}));
  }

  static std::vector<std::string> AddressesIn(const NacosMessage& message) {
    std::vector<std::string> addresses;
    for (const Json& host : message.body.at("serviceInfo").at("hosts"))
      addresses.push_back(host.at("ip"));
    return addresses;
  }

  std::vector<std::string> Listed(const Wire& wire) const {
    return AddressesIn(this->Ask(wire, "ServiceQueryRequest", Service()));
  }

  // Returns the first push that has these addresses.
  NacosMessage AwaitList(const Wire& wire, const std::vector<std::string>& addresses) const {
    while (true) {
      NacosMessage push = this->NextPush(wire);
      if (push.type == "NotifySubscriberRequest" && AddressesIn(push) == addresses) return push;
    }
  }

  std::string InstanceName(int number) const {
    return absl::StrCat("envs/dev/tenants/public/groups/DEFAULT_GROUP/services/", this->app(),
                        "/instances/10.0.0.", number, ":80:DEFAULT");
  }
};

using NacosGrpcNamingTest = NacosGrpcNamingTestOn<NacosProtocolTest>;

TEST_F(NacosGrpcNamingTest, AConnectionHasOneEntryForAServiceWhichEachRequestReplaces) {
  const Wire wire = Dial();
  const auto batch = [&](const Json& instances) {
    return Ask(wire, "BatchInstanceRequest",
               Service({{"type", "batchRegisterInstance"}, {"instances", instances}}));
  };

  EXPECT_EQ(Change(wire, "registerInstance", Host(1)).body["type"], "registerInstance");
  Change(wire, "registerInstance", Host(1));
  EXPECT_THAT(Listed(wire), ElementsAre("10.0.0.1"));
  Change(wire, "registerInstance", Host(2));
  EXPECT_THAT(Listed(wire), ElementsAre("10.0.0.2"));
  EXPECT_EQ(batch({Host(2), Host(3)}).type, "BatchInstanceResponse");
  EXPECT_THAT(Listed(wire), ElementsAre("10.0.0.2", "10.0.0.3"));

  Json heavy = Host(4);
  heavy["weight"] = 1e9;
  EXPECT_THAT(batch({Host(5), heavy}), IsRefusedWith(400, "weight"));
  EXPECT_EQ(Change(Dial(), "deregisterInstance", Host(2)).error_code(), 0);
  EXPECT_THAT(Listed(wire), ElementsAre("10.0.0.2", "10.0.0.3"));

  batch(Json::array({Host(3)}));
  EXPECT_THAT(Listed(wire), ElementsAre("10.0.0.3"));
  Change(wire, "deregisterInstance", Host(9));
  EXPECT_THAT(Listed(wire), IsEmpty());
}

TEST_F(NacosGrpcNamingTest, ASubscriberGetsEachListWithALaterTimeUnderItsOwnNames) {
  const Wire subscriber = Dial({}, {}, 1);
  const NacosMessage first = Ask(subscriber, "SubscribeServiceRequest",
                                 Service({{"subscribe", true}, {"clusters", "DEFAULT,b"}}));
  EXPECT_THAT(AddressesIn(first), IsEmpty());

  Wire holder = Dial();
  Change(holder, "registerInstance", Host(1));
  const Json info = AwaitList(subscriber, {"10.0.0.1"}).body["serviceInfo"];
  EXPECT_EQ(info["name"], app());
  EXPECT_EQ(info["groupName"], "DEFAULT_GROUP");
  EXPECT_EQ(info["clusters"], "DEFAULT,b");
  EXPECT_GT(info["lastRefTime"], first.body["serviceInfo"]["lastRefTime"]);

  Must(
      Try<v1::UpdateInstanceRequest>("name: '" + InstanceName(1) + "' edit { set { weight: 5 } }"));
  EXPECT_TRUE(Eventually([&] {
    return AwaitList(subscriber, {"10.0.0.1"}).body["serviceInfo"]["hosts"][0]["weight"] == 5;
  }));
  holder.reset();
  EXPECT_GT(AwaitList(subscriber, {}).body["serviceInfo"]["lastRefTime"], info["lastRefTime"]);
}

TEST_F(NacosGrpcNamingTest, AClientThatNeverAnswersIsPushedAgainAndThenLosesItsInstance) {
  const Wire lively = Dial();
  const Wire deaf = Dial({.acknowledges = false});
  Change(deaf, "registerInstance", Host(1));
  Ask(deaf, "SubscribeServiceRequest", Service({{"subscribe", true}}));

  std::vector<std::string> pushes;
  while (const std::optional<NacosMessage> push = deaf->TakePush(kPatience))
    pushes.push_back(push->type);

  EXPECT_THAT(pushes, testing::Contains("NotifySubscriberRequest").Times(testing::Gt(2)));
  EXPECT_THAT(pushes, testing::Contains("ClientDetectionRequest"));
  EXPECT_TRUE(Eventually([&] { return Listed(lively).empty(); }));
  EXPECT_EQ(lively->ending(), std::nullopt);
}

// Dubbo's consumers on one host all register the same address.
TEST_F(NacosGrpcNamingTest, AnAddressStaysWhileAnyConnectionHasIt) {
  const Wire first = Dial();
  const Wire second = Dial({}, {}, 1);
  Change(first, "registerInstance", Host(1));
  Change(second, "registerInstance", Host(1));
  Change(second, "deregisterInstance", Host(1));

  EXPECT_TRUE(Eventually([&] { return Listed(second).size() == 1; }));
  Change(first, "deregisterInstance", Host(1));
  EXPECT_THAT(Listed(first), IsEmpty());
}

TEST_F(NacosGrpcNamingTest, APersistentInstanceOutlastsItsConnectionAndServicesArePaged) {
  Json service = Service({{"type", "registerInstance"}, {"instance", Host(1)}});
  service["groupName"] = app();
  EXPECT_EQ(Ask(Dial(), "PersistentInstanceRequest", service).type, "InstanceResponse");

  const Wire wire = Dial();
  EXPECT_EQ(Ask(wire, "ServiceQueryRequest", service).body["serviceInfo"]["hosts"][0]["ephemeral"],
            false);
  const auto page = [&](int number) {
    return Ask(wire, "ServiceListRequest",
               {{"groupName", app()}, {"pageNo", number}, {"pageSize", INT32_MAX}});
  };
  EXPECT_EQ(page(1).body["serviceNames"], Json::array({app()}));
  EXPECT_EQ(page(INT32_MAX).body["serviceNames"], Json::array());
  EXPECT_EQ(page(INT32_MAX).body["count"], 1);
  EXPECT_EQ(page(0).body["serviceNames"], Json::array({app()}));
  const NacosMessage refused = Ask(wire, "ServiceListRequest", {{"pageNo", 1}});
  EXPECT_THAT(refused, IsRefusedWith(400, "pageSize"));
  EXPECT_EQ(refused.body["count"], 0);

  service["type"] = "deregisterInstance";
  Ask(wire, "PersistentInstanceRequest", service);
  EXPECT_THAT(AddressesIn(Ask(wire, "ServiceQueryRequest", service)), IsEmpty());
}

TEST_F(NacosGrpcNamingTest, LosingAKeyTakesOutOnlyWhatNeededItAndForOnlyAsLong) {
  const v1::CreateAccessKeyResponse key = NewKey();
  const auto set_mode = [&](const std::string& mode) {
    Must(Try<v1::UpdateAccessKeyRequest>(
        absl::StrCat("access_key { name: '", key.access_key().name(), "' mode: ", mode, " }")));
  };
  const Wire stranger = Dial();
  EXPECT_THAT(Change(stranger, "registerInstance", Host(2)), IsRefusedWith(403, "access key"));
  const Wire holder = Dial({}, {{"accessToken", TokenFor(app(), key.secret())}});
  Change(holder, "registerInstance", Host(1));
  Ask(holder, "SubscribeServiceRequest", Service({{"subscribe", true}}));
  Json open = Service({{"type", "registerInstance"}, {"instance", Host(3)}});
  open["serviceName"] = NewApp().app();
  Ask(holder, "InstanceRequest", open, {{"accessToken", ""}});
  EXPECT_THAT(Listed(stranger), ElementsAre("10.0.0.1"));

  set_mode("MODE_DISABLED");
  EXPECT_TRUE(Eventually([&] { return Listed(stranger).empty(); }));
  EXPECT_THAT(AddressesIn(Ask(stranger, "ServiceQueryRequest", open)), ElementsAre("10.0.0.3"));

  set_mode("MODE_ENFORCE");
  EXPECT_TRUE(Eventually([&] { return Listed(stranger).size() == 1; }));
  EXPECT_EQ(holder->ending(), std::nullopt);
}

using NacosNamingOutageTest = NacosGrpcNamingTestOn<PrivateNacosProtocolTest>;

TEST_F(NacosNamingOutageTest, AStoppingReplicaOnlyEndsItsStreamsAndTheirInstancesStay) {
  const Wire holder = Dial();
  Change(holder, "registerInstance", Host(1));

  replica(0).Stop();

  EXPECT_FALSE(holder->TakePush(kPatience).has_value());
  EXPECT_TRUE(absl::IsUnavailable(holder->ending().value()));
  Must(Try<v1::GetInstanceRequest>("name: '" + InstanceName(1) + "'"));
}

TEST_F(NacosNamingOutageTest, ARegistrationThatIsRepeatedBeforeItsAnswerSucceedsBothTimes) {
  const Wire holder = Dial();
  const auto register_it = [&] { return Change(holder, "registerInstance", Host(1)); };
  admin().Signal(SIGSTOP);
  auto first = std::async(std::launch::async, register_it);
  WaitUntil("the replica has the first", [&] { return StatusOfReplica(replica()).holders == 1; });
  // Its caller gives up, but the replica has taken it.
  const Json again = Service({{"type", "registerInstance"}, {"instance", Host(1)}});
  EXPECT_FALSE(holder->Call("InstanceRequest", again, absl::Milliseconds(500)).ok());
  admin().Signal(SIGCONT);

  EXPECT_EQ(first.get().error_code(), 0);
  EXPECT_THAT(Listed(holder), ElementsAre("10.0.0.1"));
}

}  // namespace
}  // namespace serin::test
