#include <atomic>
#include <fstream>
#include <optional>

#include "serin/sdk/registry.h"
#include "tests/e2e/registry/registry_test.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

template <typename Base>
class WithSdkRegistry : public Base {
 protected:
  // Its log goes to logged().
  sdk::Registry NewRegistry(sdk::Options options = {}) {
    if (options.addresses.empty()) options.addresses = {this->replica().address()};
    options.cache_directory = this->scratch() / "cache";
    options.load_timeout = absl::ToChronoMilliseconds(kPatience);
    options.logger = [this](sdk::LogLevel /*level*/, std::string_view line) {
      const absl::MutexLock lock(&mutex_);
      logged_.append(line).append("\n");
    };
    return sdk::Registry(std::move(options));
  }

  std::string logged() {
    const absl::MutexLock lock(&mutex_);
    return logged_;
  }

  static void AwaitAddresses(const sdk::Service& service, const std::vector<std::string>& wanted) {
    WaitUntil("the list is " + ::testing::PrintToString(wanted), [&] {
      const sdk::InstanceList list = service.list();
      return std::ranges::equal(list.instances(), wanted, {}, &sdk::Instance::address);
    });
  }

 private:
  absl::Mutex mutex_;
  std::string logged_;
};

class SdkRegistryTest : public WithSdkRegistry<RegistryTest> {};

TEST_F(SdkRegistryTest, ARegistrationLivesAsLongAsItsHandle) {
  const sdk::Registry registry = NewRegistry();
  const sdk::Service service = registry.Subscribe({app()});
  EXPECT_EQ(service.list().source(), sdk::Source::kRemote);
  EXPECT_EQ(service.Pick(), nullptr);

  std::optional first = registry.Register({app()}, {.port = 81, .metadata = {{"zone", "a"}}});
  const sdk::Registration second = NewRegistry().Register({app()}, {.ip = "fd00::2", .port = 82});
  EXPECT_EQ(second.connection().address, replica().address());
  AwaitAddresses(service, {"127.0.0.1:81", "[fd00::2]:82"});
  EXPECT_EQ(service.list().instances().front().metadata, (sdk::Metadata{{"zone", "a"}}));

  first.reset();
  AwaitAddresses(service, {"[fd00::2]:82"});
}

TEST_F(SdkRegistryTest, TakesHostNamesAndTheAddressesOfNacosClients) {
  const sdk::Registry registry = NewRegistry();
  const auto named = registry.Register({app()}, {.ip = "Web_1.local", .port = 80});
  const auto bracketed = registry.Register({app()}, {.ip = "[fd00:0::2]", .port = 80});
  Must(Try<v1::CreateInstanceRequest>("name: '" + ServiceName() + "/instances/10.0.0.1:0'"));

  AwaitAddresses(registry.Subscribe({app()}), {"10.0.0.1:0", "[fd00:0::2]:80", "Web_1.local:80"});
}

TEST_F(SdkRegistryTest, PicksAndAListenerFollowAnOperator) {
  const sdk::Registry registry = NewRegistry();
  const auto first = registry.Register({app()}, {.ip = "10.0.0.1", .port = 80});
  const auto second = registry.Register({app()}, {.ip = "10.0.0.2", .port = 80});
  std::atomic<double> heard = -1;
  const auto service = registry.Subscribe({app()}, {.listener = [&](const sdk::InstanceList& list) {
                                            heard = list.instances().at(0).weight;
                                            throw std::runtime_error("oops");
                                          }});
  EXPECT_EQ(heard, 1);

  Overlay(1, "set { weight: 0 }");

  WaitUntil("the listener hears", [&] { return heard == 0; });
  for (int i = 0; i < 100; ++i) ASSERT_EQ(service.Pick()->ip, "10.0.0.2");
  EXPECT_THAT(logged(), HasSubstr("a listener threw \"oops\""));
}

TEST_F(SdkRegistryTest, ARestartKeepsAnOverlayAndAnotherHostDoesNotGetIt) {
  const auto start = [&](const std::string& host) {
    return NewRegistry({.client_id = host}).Register({app()}, {.ip = "10.0.0.1", .port = 80});
  };
  sdk::Registration running = start("pod-1");
  Overlay(1, "set { weight: 5 }");

  running = start("pod-1");
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 5"));
  running = start("pod-2");
  EXPECT_THAT(Listed(), Lists("10.0.0.1"));
}

TEST_F(SdkRegistryTest, AnInstanceThatIsRemovedRegistersAgain) {
  const auto registration = NewRegistry().Register({app()}, {.ip = "10.0.0.1", .port = 80});

  const int64_t removed = Must(At(replica()).Deregister(AddressOf(1))).revision();

  At(replica()).Subscribe(absl::StrCat("revision: ", removed))->WaitFor(Lists("10.0.0.1"));
}

TEST_F(SdkRegistryTest, AWrongRequestThrowsWithTheCause) {
  const sdk::Registry registry = NewRegistry();
  const auto says = [](const char* words) {
    return ThrowsMessage<std::invalid_argument>(HasSubstr(words));
  };
  const auto registering = [&](const sdk::Announcement& instance) {
    return [&, instance] { (void)registry.Register({app()}, instance); };
  };

  EXPECT_THAT(registering({.port = 80, .weight = -1}), says("the weight is -1"));
  EXPECT_THAT(registering({}), says("the port is 0"));
  EXPECT_THAT(registering({.ip = "web 1", .port = 80}), says("not an IPv4 or IPv6 address"));
  EXPECT_THAT(registering({.port = 80, .metadata = {{"k", "\xff"}}}), says("not UTF-8"));
  EXPECT_THAT([&] { (void)registry.Subscribe({"../x"}); }, says("not a valid service name"));
  EXPECT_THAT([&] { (void)NewRegistry({.environment = "prod"}).Subscribe({app()}); }, says("prod"));
  EXPECT_THAT([&] { NewRegistry({.addresses = {"nowhere"}}); }, says("HOST:PORT"));
  EXPECT_THAT(GetService(), FailsWith(reasons::kNotFound));
}

class SdkRegistryOutageTest : public WithSdkRegistry<PrivateRegistryTest> {};

TEST_F(SdkRegistryOutageTest, BothMoveToAnotherReplicaAndTheInstanceNeverLeaves) {
  const sdk::Registry registry = NewRegistry({.addresses = {replica(0).address()}});
  // Its removal shows that the lost replica's grace period has passed.
  const auto marker = Hold(Announce(9));
  WaitUntil("the replicas know each other", [&] {
    const sdk::Service probe = registry.Subscribe({app()});
    return serin::WaitUntil([&] { return probe.connection().replicas.size() == 2; },
                            absl::Milliseconds(200));
  });
  const auto registration = registry.Register({app()}, {.ip = "10.0.0.1", .port = 80});
  const sdk::Service service = registry.Subscribe({app()});
  WaitUntil("both have discovered the other", [&] {
    return registration.connection().replicas.size() + service.connection().replicas.size() == 4;
  });
  const auto witness = At(replica(1)).Subscribe(absl::StrCat("revision: ", RegistryRevision()));
  witness->WaitFor();

  replica(0).Kill();

  AwaitAddresses(service, {"10.0.0.1:80"});
  witness->WaitFor(Lists("10.0.0.1"));
  EXPECT_EQ(witness->replies().size(), 2);
  EXPECT_EQ(registration.connection().address, replica(1).address());
}

TEST_F(SdkRegistryOutageTest, StartsFromItsCacheAndRegistersOnceSerinIsBack) {
  Register(Announce(1, "weight: 2.5 metadata { key: 'k' value: '你好' }") + "persistent: true");
  const auto seen = NewRegistry().Subscribe({app()}).list().instances();
  ASSERT_EQ(seen.size(), 1);
  replica().Stop();

  const sdk::Registry registry = NewRegistry();
  const sdk::Service service = registry.Subscribe({app()});
  const auto registration = registry.Register({app()}, {.ip = "10.0.0.2", .port = 80});

  EXPECT_EQ(service.list().source(), sdk::Source::kCache);
  EXPECT_EQ(service.list().instances(), seen);
  EXPECT_THAT(registration.connection().error, HasSubstr("cannot register an instance of"));
  EXPECT_EQ(registry.Subscribe({app()}, {.clusters = {"eu"}}).list().source(), sdk::Source::kNone);
  EXPECT_EQ(registry.Subscribe({app(), "batch"}).list().source(), sdk::Source::kNone);
  EXPECT_EQ(registry.Subscribe({absl::AsciiStrToUpper(app())}).list().source(), sdk::Source::kNone);
  Start(replica());
  AwaitAddresses(service, {"10.0.0.1:80", "10.0.0.2:80"});
  EXPECT_EQ(service.list().source(), sdk::Source::kRemote);
}

TEST_F(SdkRegistryOutageTest, ADamagedCacheIsIgnoredWithAWarning) {
  Register(Announce(1) + "persistent: true");
  (void)NewRegistry().Subscribe({app()});
  replica().Stop();
  for (const auto& file : std::filesystem::directory_iterator(scratch() / "cache/services")) {
    std::ofstream(file.path(), std::ios::app) << "x";
  }

  EXPECT_EQ(NewRegistry().Subscribe({app()}).list().source(), sdk::Source::kNone);
  EXPECT_THAT(logged(), HasSubstr("it is damaged"));
}

}  // namespace
}  // namespace serin::test
