#include "tests/faults/crowd.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "tests/support/operator.h"
#include "tests/support/waiting.h"

namespace serin::faults {
namespace {

constexpr int kWriters = 4;
constexpr int kSdkReaders = 100;
constexpr int kApolloReaders = 60;
constexpr int kNacosReaders = 40;
constexpr int kHeldInstances = 8;
constexpr int kNacosMembers = 4;

}  // namespace

Crowd::Crowd(const Site& site, Recorder& recorder, uint64_t seed)
    : site_(site), recorder_(recorder) {
  std::mt19937_64 seeds(seed);
  for (int i = 0; i < kWriters; ++i)
    writers_.emplace_back(site, recorder, absl::StrCat("app", i), seeds());
  const auto next = [this](const char* kind) -> Reader::Identity {
    const size_t i = readers_.size();
    return {absl::StrCat(kind, i), writers_[i % kWriters].app(), i % 5 == 4, i / kWriters < 2};
  };
  for (int i = 0; i < kSdkReaders; ++i)
    readers_.push_back(StartSdkReader(site, recorder, next("sdk-")));
  for (int i = 0; i < kApolloReaders; ++i)
    readers_.push_back(StartApolloReader(site, recorder, next("apollo-"), seeds()));
  for (int i = 0; i < kNacosReaders; ++i)
    readers_.push_back(StartNacosReader(site, recorder, next("nacos-"), seeds()));
  for (int i = 1; i <= kNacosMembers; ++i) members_.emplace_back(site, kHeldInstances + i);

  const sdk::Options options{.addresses = site.ConfigAddresses(),
                             .logger = [](sdk::LogLevel, std::string_view) {},
                             .cache = false};
  for (int i = 1; i <= kHeldInstances; ++i) {
    registrations_.push_back(
        sdk::Registry(options).Register({kService}, {.ip = "127.0.0.1", .port = i}));
  }
  subscriber_ = std::make_unique<sdk::Service>(sdk::Registry(options).Subscribe({kService}));
  const std::string viewers_token =
      test::Operator(site.PortalAddresses()[0], site.token(), writers_[0].app())
          .NewUser(v1::ROLE_VIEWER);
  trespasser_ = std::jthread(
      [this, viewers_token](const std::stop_token& stop) { TrespassUntil(stop, viewers_token); });
}

void Crowd::TrespassUntil(const std::stop_token& stop, const std::string& viewers_token) {
  const std::array<std::pair<std::string, std::string>, 3> callers{
      {{"a caller with no token", ""},
       {"a caller with a made-up token", "Bearer serin_0"},
       {"a viewer", "Bearer " + viewers_token}}};
  const std::array portals{rpc::Channel(site_.PortalAddresses()[0]),
                           rpc::Channel(site_.PortalAddresses()[1])};
  v1::PublishRequest request;
  request.set_name("apps/" + writers_[0].app() +
                   "/envs/dev/clusters/default/namespaces/application");
  request.set_even_if_unchanged(true);
  for (size_t turn = 0; !stop.stop_requested(); ++turn) {
    const auto& [caller, header] = callers.at(turn % callers.size());
    const absl::Status status = portals.at(turn % 2)
                                    .With({{"authorization", header}})
                                    .Call<v1::ReleaseOutcome>(request, absl::Seconds(1))
                                    .status();
    if (status.ok() || absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status)) {
      recorder_.With([&, &caller = caller](History& history) {
        history.trespasses.push_back({caller, status.ok()});
      });
    }
    absl::SleepFor(absl::Milliseconds(100));
  }
}

void Crowd::Resume() {
  for (Writer& writer : writers_) writer.SetPaused(false);
}

void Crowd::WaitForWriters(const std::string& what,
                           absl::FunctionRef<bool(const Writer&)> is_done) {
  // A rollout may have to wait for the lease of a replica that has died, and then for its gates.
  constexpr absl::Duration kWritersPatience = absl::Minutes(3);
  const auto are_done = [&] {
    recorder_.With([](const History& history) {
      if (!history.surprises.empty()) throw std::runtime_error(history.surprises.front());
    });
    return std::ranges::all_of(writers_, is_done);
  };
  if (!WaitUntil(are_done, kWritersPatience))
    throw std::runtime_error("gave up waiting until " + what);
}

void Crowd::AwaitProgress() {
  std::map<std::string, int64_t> before;
  for (const Writer& writer : writers_) before[writer.app()] = writer.answers();
  WaitForWriters("the writers go on",
                 [&](const Writer& writer) { return writer.answers() > before[writer.app()]; });
}

absl::Duration Crowd::ComeToRest() {
  for (Writer& writer : writers_) writer.SetPaused(true);
  WaitForWriters("the writers pause", &Writer::IsAtRest);
  const absl::Time start = absl::Now();
  std::vector<Rest> rests;
  const auto have_converged = [&] {
    rests = Rests();
    return std::ranges::all_of(rests, [](const Rest& rest) { return rest.held == rest.meant; });
  };
  // If they have not, the checker says so.
  static_cast<void>(test::Eventually(have_converged));
  const absl::Duration taken = absl::Now() - start;
  recorder_.With([&](History& history) {
    history.rests.insert(history.rests.end(), rests.begin(), rests.end());
  });
  for (Writer& writer : writers_) writer.RecordAudit();
  return taken;
}

std::vector<Rest> Crowd::Rests() const {
  const sdk::InstanceList list = subscriber_->list();
  const auto rest_of = [](const char* subscriber, int64_t healthy) {
    return Rest{subscriber, absl::StrCat(healthy, " instances "),
                absl::StrCat(kHeldInstances + kNacosMembers, " instances ")};
  };
  std::vector<Rest> rests{rest_of(
      "the subscriber", std::ranges::count(list.instances(), true, &sdk::Instance::healthy))};
  for (const NacosMember& member : members_)
    rests.push_back(rest_of("a Nacos subscriber", member.healthy_instances()));
  for (const auto& reader : readers_) {
    const Writer& writer = *std::ranges::find(writers_, reader->identity().app, &Writer::app);
    rests.push_back({reader->identity().id, reader->Held(), ViewOf(writer.memory().values)});
  }
  return rests;
}

}  // namespace serin::faults
