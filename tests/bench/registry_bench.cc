// How fast instances register, and how long an operator's update takes to reach every subscriber.

#include <atomic>
#include <deque>
#include <iostream>
#include <latch>

#include "grpcpp/create_channel.h"
#include "grpcpp/support/client_callback.h"

#include "tests/bench/timings.h"
#include "tests/e2e/registry/registry_test.h"

namespace serin::test {
namespace {

using Stub = client::v1::DiscoveryService::Stub;

constexpr int kInstances = 10'000;
constexpr int kConnections = 100;
constexpr int kSubscribers = 1000;
constexpr int kUpdates = 20;

// A call that takes no thread, since there are thousands. Destruction cancels it.
template <typename Reply>
class OpenCall final : public grpc::ClientReadReactor<Reply> {
 public:
  template <typename Open>
  OpenCall(Open open, std::function<void(const Reply&)> take) : take_(std::move(take)) {
    open(&context_, this);
    this->StartRead(&reply_);
    this->StartCall();
  }
  ~OpenCall() override {
    context_.TryCancel();
    ended_.wait();
  }

 private:
  void OnReadDone(bool ok) override {
    if (!ok) return;
    take_(reply_);
    this->StartRead(&reply_);
  }
  void OnDone(const grpc::Status& /*status*/) override { ended_.count_down(); }

  const std::function<void(const Reply&)> take_;
  grpc::ClientContext context_;
  Reply reply_;
  std::latch ended_{1};
};

// Counts events, and keeps the time of the last one.
class Tally {
 public:
  void Add() {
    const absl::MutexLock lock(&mutex_);
    ++count_;
    last_ = absl::Now();
  }

  // Returns when the count reached `goal`, and starts again from nothing.
  absl::Time Await(int goal) {
    const auto reached = [&] { return count_ >= goal; };
    const absl::MutexLock lock(&mutex_);
    if (!mutex_.AwaitWithTimeout(absl::Condition(&reached), kPatience)) {
      throw std::runtime_error(absl::StrCat("only ", count_, " of ", goal, " came"));
    }
    count_ = 0;
    return last_;
  }

 private:
  absl::Mutex mutex_;
  int count_ = 0;
  absl::Time last_;
};

class RegistryBench : public PrivateRegistryTest {
 protected:
  void SetUp() override {
    PrivateRegistryTest::SetUp();
    // As in production, a commit waits for the disk.
    Arguments& arguments = postgres().command().arguments;
    std::ranges::replace(arguments, std::string("--fsync=off"), std::string("--fsync=on"));
    postgres().Stop();
    StartAll();
    ASSERT_EQ(Database().Value("SHOW fsync"), "on");

    grpc::ChannelArguments own_connection;
    own_connection.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    own_connection.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    for (int index = 0; index < kConnections; ++index) {
      stubs_.emplace_back(grpc::CreateCustomChannel(
          replica(index % 2).address(), grpc::InsecureChannelCredentials(), own_connection));
    }
  }

  void Measure(int instances_per_service) {
    const absl::Duration registering = RegisterAll(instances_per_service);
    EXPECT_EQ(Database().Value("SELECT count(*) FROM instances"), absl::StrCat(kInstances));
    Subscribe();
    std::vector<absl::Duration> timings(kUpdates);
    for (absl::Duration& timing : timings) timing = TimeOneUpdate();

    std::cout << kInstances << " instances, " << instances_per_service << " a service\n  "
              << static_cast<int>(kInstances / absl::ToDoubleSeconds(registering))
              << " registrations a second\n  From an update to the last of " << kSubscribers
              << " subscribers, " << Summary(timings) << "\n";
  }

 private:
  absl::Duration RegisterAll(int instances_per_service) {
    const absl::Time start = absl::Now();
    for (int index = 0; index < kInstances; ++index) {
      const int service = index / instances_per_service;
      client::v1::HoldRequest& request = hold_requests_.emplace_back();
      request.mutable_service()->set_name(service == 0 ? app() : absl::StrCat("other-", service));
      client::v1::Announcement& instance = *request.mutable_instance();
      instance.mutable_address()->set_ip(absl::StrCat("10.0.", index / 256, ".", index % 256));
      instance.mutable_address()->set_port(80);
      (*instance.mutable_metadata())["zone"] = "eu-west-1a";
      (*instance.mutable_metadata())["version"] = "1.42.0";
      holds_.emplace_back(
          [&](auto* context, auto* call) {
            stubs_[index % kConnections].async()->Hold(context, &request, call);
          },
          [this](const auto& /*registered*/) { tally_.Add(); });
    }
    return tally_.Await(kInstances) - start;
  }

  void Subscribe() {
    query_.mutable_service()->set_name(app());
    query_.set_revision(RegistryRevision());
    for (int index = 0; index < kSubscribers; ++index) {
      subscriptions_.emplace_back(
          [&](auto* context, auto* call) {
            stubs_[index % kConnections].async()->Subscribe(context, &query_, call);
          },
          [this](const client::v1::InstanceList& list) {
            if (list.instances().at(0).weight() == weight_) tally_.Add();
          });
    }
    tally_.Await(kSubscribers);
  }

  // Each follows the last at once, so it is merged as part of a burst would be.
  absl::Duration TimeOneUpdate() {
    const absl::Time start = absl::Now();
    Overlay(0, absl::StrCat("set { weight: ", ++weight_, " }"));
    return tally_.Await(kSubscribers) - start;
  }

  Tally tally_;
  std::atomic<int> weight_ = 1;
  std::deque<Stub> stubs_;
  std::deque<client::v1::HoldRequest> hold_requests_;
  client::v1::QueryRequest query_;
  std::deque<OpenCall<client::v1::Registered>> holds_;
  std::deque<OpenCall<client::v1::InstanceList>> subscriptions_;
};

TEST_F(RegistryBench, ServicesOfTenInstances) { Measure(10); }

TEST_F(RegistryBench, ServicesOfAHundredInstances) { Measure(100); }

TEST_F(RegistryBench, ServicesOfAThousandInstances) { Measure(1000); }

}  // namespace
}  // namespace serin::test
