// Streams that read only when the test says so: slow ones, and thousands at once.

#include <deque>
#include <filesystem>
#include <iterator>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "grpcpp/create_channel.h"

#include "common/net/rpc/status.h"
#include "serin/client/v1/config.grpc.pb.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

// Unlike a WatchClient, it has no thread.
class UnattendedStream {
 public:
  UnattendedStream(const std::shared_ptr<grpc::Channel>& channel,
                   const client::v1::WatchRequest& first) {
    context_.set_deadline(absl::ToChronoTime(absl::Now() + 2 * kPatience));
    call_ = client::v1::ConfigService::NewStub(channel)->Watch(&context_);
    call_->Write(first);
  }

  void StopWriting() { call_->WritesDone(); }

  // The view in the next response, or why there is none.
  absl::StatusOr<client::v1::View> Read() {
    client::v1::WatchResponse response;
    if (call_->Read(&response)) return response.updates().at(0).view();
    const absl::Status ending = rpc::FromGrpc(call_->Finish());
    return ending.ok() ? absl::OutOfRangeError("the stream ended") : ending;
  }

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<client::v1::WatchRequest, client::v1::WatchResponse>>
      call_;
};

class WatchCrowdTest : public StackTest {
 protected:
  client::v1::WatchRequest Subscription(int64_t revision, const std::string& id = "web") const {
    return Request<client::v1::WatchRequest>(
        absl::StrCat("subscribe { client { app: '$app' id: '", id,
                     "' } namespaces {} revision: ", revision, "}"));
  }

  int64_t ThreadsOfReplica() const {
    const std::filesystem::directory_iterator tasks(
        absl::StrCat("/proc/", replica().id(), "/task"));
    return std::distance(begin(tasks), end(tasks));
  }
};

TEST_F(WatchCrowdTest, AClientThatStopsReadingHoldsNobodyUpAndThenSkipsToTheLatestState) {
  constexpr int kReleases = 12;
  grpc::ChannelArguments small_window;
  small_window.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  small_window.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  UnattendedStream slow(grpc::CreateCustomChannel(replica().address(),
                                                  grpc::InsecureChannelCredentials(), small_window),
                        Subscription(Release({{"round", "0"}}).revision()));
  client::v1::View view = Must(slow.Read());
  const WatchClient& brisk = ConnectTo(replica());

  for (int round = 1; round <= kReleases; ++round) {
    const std::string ballast(size_t{256} * 1024, static_cast<char>('a' + round));
    Release({{"round", absl::StrCat(round)}, {"ballast", ballast}});
    brisk.WaitFor("round", absl::StrCat(round));
  }

  Values held = ValuesOf(view);
  int responses = 0;
  for (; view.id() != brisk.view_id(); ++responses) {
    const std::string previous = view.id();
    view = Must(slow.Read());
    EXPECT_EQ(view.base_id(), previous);
    for (const auto& [key, value] : view.values()) held[key] = value;
  }
  EXPECT_TRUE(held == brisk.values());
  EXPECT_LT(responses, kReleases / 2);
}

TEST_F(WatchCrowdTest, TwoThousandStreamsAllHearOfAReleaseAndCostNoThreads) {
  const int64_t revision = Release({{"k", "1"}}).revision();
  std::vector<std::shared_ptr<grpc::Channel>> connections(50);
  for (auto& connection : connections) connection = rpc::OpenChannel(replica().address());
  const int64_t threads_before = ThreadsOfReplica();

  std::deque<UnattendedStream> crowd;
  for (size_t i = 0; i < 2000; ++i) {
    crowd.emplace_back(connections[i % connections.size()],
                       Subscription(revision, absl::StrCat("web-", i)));
  }
  for (UnattendedStream& stream : crowd) ASSERT_EQ(Must(stream.Read()).values().at("k"), "1");
  EXPECT_GE(StatusOfReplica(replica()).streams, 2000);
  Release({{"k", "2"}});
  for (UnattendedStream& stream : crowd) ASSERT_EQ(Must(stream.Read()).values().at("k"), "2");

  // gRPC's own pools grow a little under load, by the number of cores.
  EXPECT_LT(ThreadsOfReplica(), threads_before + 16 + (2 * std::thread::hardware_concurrency()));
  crowd.clear();
  EXPECT_TRUE(Eventually([&] { return StatusOfReplica(replica()).streams == 0; }));
}

TEST_F(WatchCrowdTest, AStreamMustSubscribeFirstAndMayThenFallSilent) {
  const auto channel = rpc::OpenChannel(replica().address());
  UnattendedStream hasty(channel,
                         Proto<client::v1::WatchRequest>("report { outcome: OUTCOME_APPLIED }"));
  EXPECT_THAT(hasty.Read().status(), FailsWith(reasons::kInvalidField, "must subscribe"));

  UnattendedStream listener(channel, Subscription(Release({{"k", "1"}}).revision()));
  listener.StopWriting();
  Must(listener.Read());
  Release({{"k", "2"}});
  EXPECT_EQ(ValuesOf(Must(listener.Read())), (Values{{"k", "2"}}));
}

}  // namespace
}  // namespace serin::test
