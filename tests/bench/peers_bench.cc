// Serin beside etcd, nginx and plain sockets, on the same work.

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

#include "serin/sdk/client.h"
#include "tests/bench/rig/installation.h"
#include "tests/bench/rig/load.h"
#include "tests/bench/rig/peers.h"
#include "tests/support/concurrently.h"
#include "tests/support/replica.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::test {
namespace {

constexpr int kRounds = 7;
constexpr size_t kCrowd = 10'000;

std::string Written(const Store& store) {
  std::string value = FreshValue();
  GrpcCrowd writer(store.writers_address(), 1);
  writer.Start(store.PrepareWrite(value));
  writer.Await(1, "");
  writer.Settle();
  return value;
}

TEST(Peers, ReadsOverHttp) {
  const Installation serin;
  const std::string value = Written(serin);
  const std::string target = "/configs/shop/default/application";
  const Nginx nginx(HttpGet(serin.replica(), target).body);
  Figure ours(Unit::kPerSecond);
  Figure theirs(Unit::kPerSecond);
  for (int run = 0; run < kRounds; ++run) {
    ReadWithWrk(serin.replica().http_address(), target, serin.all(), value, ours);
    ReadWithWrk(nginx.address(), "/config.json", nginx.all(), value, theirs);
  }
  ReportComparison("Reads over Apollo's HTTP", ours, "nginx", theirs, {.at_least = 0.8});
}

TEST(Peers, ReadsOverGrpc) {
  const Installation serin;
  const Etcd etcd;
  const std::string our_value = Written(serin);
  const std::string their_value = Written(etcd);
  Figure ours(Unit::kPerSecond);
  Figure theirs(Unit::kPerSecond);
  for (int run = 0; run < kRounds; ++run) {
    ReadWithH2load(serin, our_value, ours);
    ReadWithH2load(etcd, their_value, theirs);
  }
  ReportComparison("Reads over gRPC", ours, "etcd", theirs, {.at_least = 2.4});
}

TEST(Peers, OneWatcher) {
  constexpr int kWritesARun = 50;
  const Installation serin;
  const Etcd etcd;
  Watchers our_watcher(serin, 1, 1);
  Watchers their_watcher(etcd, 1, 1);
  Figure ours;
  Figure theirs;
  for (int run = 0; run < kRounds; ++run) {
    for (int write = 0; write < kWritesARun; ++write) our_watcher.TimeWrite(ours);
    for (int write = 0; write < kWritesARun; ++write) their_watcher.TimeWrite(theirs);
  }
  ReportComparison("Publish to one watcher", ours, "etcd", theirs, {.at_most = 4});
}

struct FanOut {
  Figure time;
  Figure memory{Unit::kBytes};
};

FanOut ToStreams(const Store& store, size_t count) {
  Watchers watchers(store, count, count);
  FanOut measured{.memory = watchers.memory()};
  for (int run = 0; run < kRounds; ++run) watchers.TimeWrite(measured.time);
  return measured;
}

// As Apollo's clients do, each fetches and then polls. Returns the revision that they hold.
int64_t FetchAndPoll(const Installation& serin, HttpCrowd& polls) {
  for (size_t index = 0; index < kCrowd; ++index)
    polls.Get(index, "/configs/shop/default/application?ip=" + Installation::AddressOf(index));
  polls.Await(kCrowd, Installation::Key(0));
  const int64_t held = StatusOfReplica(serin.replica()).revision;
  for (size_t index = 0; index < kCrowd; ++index) {
    polls.Get(
        index,
        absl::StrCat(
            "/notifications/v2?appId=shop&cluster=default&ip=", Installation::AddressOf(index),
            "&notifications=%5B%7B%22namespaceName%22:%22application%22,%22notificationId%22:",
            held, "%7D%5D"));
  }
  WaitUntil("all are held", [&] { return StatusOfReplica(serin.replica()).polls == kCrowd; });
  polls.Settle();
  return held;
}

// Also gives the last answer, as it was on the wire.
FanOut ToLongPolls(const Installation& serin, std::string& answer) {
  const double bytes_before = serin.serving().ResidentBytes();
  HttpCrowd polls(serin.replica().http_address(), kCrowd);
  GrpcCrowd writer(serin.writers_address(), 1);
  FanOut measured;
  int64_t held = FetchAndPoll(serin, polls);
  for (int run = 0; run < kRounds; ++run) {
    measured.memory.Add((serin.serving().ResidentBytes() - bytes_before) / kCrowd);
    const GrpcCall write = serin.PrepareWrite(FreshValue());
    measured.time.Cost(serin.all(), [&] {
      measured.time.Time([&] {
        writer.Start(write);
        polls.Await(kCrowd, absl::StrCat("\"notificationId\":", held + 1, ","));
      });
      writer.Await(1, "");
      answer = polls.last_answer();
      held = FetchAndPoll(serin, polls);
      return kCrowd;
    });
  }
  return measured;
}

Figure ToPlainSockets(const std::string& answer) {
  const stack::Port port = Must(stack::Port::Reserve(0));
  std::optional<Program> server;
  OnServersCore([&] {
    server.emplace(Arguments{BuiltProgram("serin-plain-sockets"), std::to_string(port.number()),
                             std::to_string(kCrowd)});
  });
  server->WaitForOutput("listening");
  HttpCrowd sockets(port.address(), kCrowd);
  const HttpCrowd source(port.address(), 1);
  Figure figure;
  for (int run = 0; run < kRounds; ++run) {
    sockets.Settle();
    figure.Cost({{server->id()}}, [&] {
      figure.Time([&] {
        source.Send(0, answer);
        sockets.Await(kCrowd, "notificationId");
      });
      return kCrowd;
    });
  }
  return figure;
}

TEST(Peers, TenThousandWatchers) {
  const FanOut etcd = ToStreams(Etcd(), kCrowd);
  const FanOut streams = ToStreams(Installation(), kCrowd);
  ReportComparison("Publish to the last of 10,000 gRPC watchers", streams.time, "etcd", etcd.time,
                   {.at_most = 1.1});
  std::string answer;
  const FanOut polls = ToLongPolls(Installation(), answer);
  ReportComparison("Publish to the last of 10,000 long polls", polls.time, "plain sockets",
                   ToPlainSockets(answer), {.at_most = 2});
  ReportComparison("Memory for a gRPC watcher", streams.memory, "etcd", etcd.memory,
                   {.at_most = 0.45});
  ReportComparison("Memory for a long poll", polls.memory, "etcd", etcd.memory, {.at_most = 0.1});
}

TEST(Peers, OneKeyOfALargeNamespace) {
  constexpr size_t kWatchers = 1000;
  const Figure small = ToStreams(Installation(), kWatchers).time;
  const Figure long_values =
      ToStreams(Installation({.keys = 1024, .bytes_each = 1024}), kWatchers).time;
  ReportComparison("One key of 1,024, in 1 MiB, to 1,000 gRPC watchers", long_values, "in 1 KiB",
                   small, {.at_most = 2});
  const Figure many_keys = ToStreams(Installation({.keys = 16'384}), kWatchers).time;
  ReportComparison("One key of 16,384, in 1 MiB, to the same", many_keys, "in 1 KiB", small,
                   {.at_most = 2});
}

// What every read gives: a number's value, or a text's size.
constexpr size_t kNumber = 52;

template <typename Read>
void TimeReads(int threads, const std::vector<std::string>& keys, const Read& read,
               Figure& figure) {
  constexpr int kPasses = 200'000;
  const std::vector<double> seconds = Concurrently(threads, [&](int thread) {
    MoveTo(thread == 0 ? Core::kLoad : Core::kServers);
    size_t sum = 0;
    const absl::Time start = absl::Now();
    for (int pass = 0; pass < kPasses; ++pass) {
      for (const std::string& key : keys) sum += read(key);
    }
    const absl::Duration time = absl::Now() - start;
    EXPECT_EQ(sum, kPasses * keys.size() * kNumber);
    return absl::ToDoubleSeconds(time) / kPasses / static_cast<double>(keys.size());
  });
  figure.Add(std::ranges::max(seconds));
}

TEST(Peers, ReadsInTheSdk) {
  const Installation serin;
  Values values;
  std::vector<std::string> numbers;
  std::vector<std::string> texts;
  for (int index = 2; index < 9; ++index) {
    values[numbers.emplace_back(Installation::Key(index))] = std::to_string(kNumber);
    values[texts.emplace_back(Installation::Key(index + 7))] = std::string(kNumber, 'x');
  }
  serin.shop().Release(values);
  serin.AwaitReplica();
  const sdk::Client client({.app = "shop", .addresses = {serin.address()}, .cache = false});
  const absl::flat_hash_map<std::string, std::string> map(values.begin(), values.end());
  const auto look_up = [&](const std::string& key) { return map.at(key).size(); };
  const auto compare = [&](const std::string& work, const std::vector<std::string>& keys,
                           const auto& read) {
    for (const int threads : {1, 2}) {
      Figure ours;
      Figure theirs;
      for (int run = 0; run < kRounds; ++run) {
        TimeReads(threads, keys, read, ours);
        TimeReads(threads, texts, look_up, theirs);
      }
      ReportComparison(threads == 1 ? work : "The same in two threads", ours, "hash map", theirs,
                       {.at_most = 3});
    }
  };
  const sdk::Snapshot snapshot = client.snapshot();
  compare("SDK: `Find` in a snapshot", texts,
          [&](const std::string& key) { return snapshot.Find(key).value_or("").size(); });
  compare("SDK: `GetInt`", numbers, [&](const std::string& key) { return client.GetInt(key, 0); });
  compare("SDK: `GetString`, which copies 52 bytes", texts,
          [&](const std::string& key) { return client.GetString(key, "").size(); });
}

}  // namespace
}  // namespace serin::test
