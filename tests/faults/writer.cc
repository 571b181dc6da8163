#include "tests/faults/writer.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "absl/time/clock.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "serin/v1/branches.pb.h"
#include "serin/v1/catalog.pb.h"
#include "serin/v1/drafts.pb.h"
#include "serin/v1/registry.pb.h"
#include "serin/v1/releases.pb.h"
#include "serin/v1/restores.pb.h"
#include "serin/v1/rollouts.pb.h"
#include "tests/support/text_proto.h"

namespace serin::faults {
namespace {

using absl::Substitute;

constexpr absl::Duration kCallTimeout = absl::Seconds(2);

struct Stopped {};

// A rollout is refused for want of a gate while the clients that could reject it are cut off.
bool MayBeAFault(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status) || HasReason(status, reasons::kDatabaseConflict) ||
         HasReason(status, reasons::kGateNeeded);
}

}  // namespace

Writer::Writer(const Site& site, Recorder& recorder, std::string app, uint64_t seed)
    : recorder_(recorder),
      app_(std::move(app)),
      ns_(absl::StrCat("apps/", app_, "/envs/dev/clusters/default/namespaces/application")),
      config_urls_(site.ConfigUrls()),
      random_(seed) {
  for (const std::string& address : site.PortalAddresses()) {
    portals_.emplace_back(address, rpc::Headers{{"authorization", "Bearer " + site.token()}});
  }
  Call<v1::CreateAppRequest, v1::App>(Substitute("app_id: '$0'", app_));
  Release();
  RegisterInstance();
  thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
}

void Writer::Run(const std::stop_token& stop) {
  stop_ = stop;
  try {
    while (true) {
      Pace();
      if (!wanted_) continue;
      // Before the second look, so that IsAtRest is never true with a story about to begin.
      busy_ = true;
      if (wanted_) TellStory();
      busy_ = false;
    }
  } catch (const Stopped&) {
    return;
  } catch (const std::exception& error) {
    recorder_.With(
        [&](History& history) { history.surprises.push_back(app_ + ": " + error.what()); });
  }
}

void Writer::TellStory() {
  const uint64_t story = rollout_wanted_.exchange(false) ? 11 : random_() % 12;
  if (story < 4) {
    Release();
  } else if (story < 6) {
    RollBack();
  } else if (story == 6) {
    RegisterInstance();
  } else {
    const bool poisoned = story == 11 && random_() % 2 == 0;
    test::Values overridden = memory_.values;
    overridden["first"] = overridden["last"] = NewName() + (poisoned ? kPoison : "");
    const std::string branch = StartGray(overridden);
    if (story == 11) {
      RollOut(branch, overridden);
    } else if (story < 9) {
      Promote(branch, overridden);
    } else {
      Abandon(branch);
    }
  }
}

// Two keys change, one comes and one goes, so that half of a release is like no whole one.
void Writer::Release() {
  const std::string name = NewName();
  Call<v1::ImportDraftRequest, v1::DraftUpdate>(
      Substitute(R"(name: '$0' text: 'first=$1\n$1=\nlast=$1')", ns_, name));
  memory_.values = {{"first", name}, {name, ""}, {"last", name}};
  Begin(memory_.values, memory_.values);
  Call<v1::PublishRequest, v1::ReleaseOutcome>(
      Substitute("name: '$0' message: '$1' even_if_unchanged: true force: true", ns_, name));
  memory_.writes.insert(name);
}

void Writer::RollBack() {
  Release();
  const test::Values earlier = memory_.values;
  Release();
  const std::string name = NewName();
  memory_.values = earlier;
  Begin(earlier, earlier);
  Call<v1::RollbackRequest, v1::ReleaseOutcome>(Substitute("name: '$0' message: '$1'", ns_, name));
  memory_.writes.insert(name);
}

std::string Writer::StartGray(const test::Values& overridden) {
  std::string branch = Call<v1::CreateBranchRequest, v1::Branch>(
                           Substitute("parent: '$0' branch_id: '$1'", ns_, NewName()))
                           .name();
  Call<v1::SetBranchRulesRequest, v1::Branch>(
      Substitute("name: '$0' rules { labels: 'canary' }", branch));
  Call<v1::EditDraftRequest, v1::DraftUpdate>(
      Substitute("name: '$0' edits { set { key: 'first' value: '$1' } } edits { set { key: 'last' "
                 "value: '$1' } }",
                 branch, overridden.at("first")));
  Begin(memory_.values, overridden);
  Call<v1::PublishRequest, v1::ReleaseOutcome>(Substitute("name: '$0'", branch));
  return branch;
}

void Writer::Promote(const std::string& branch, const test::Values& overridden) {
  const std::string name = NewName();
  memory_.values = overridden;
  Begin(overridden, overridden);
  Call<v1::PromoteBranchRequest, v1::ReleaseOutcome>(
      Substitute("name: '$0' message: '$1'", branch, name));
  memory_.writes.insert(name);
}

void Writer::Abandon(const std::string& branch) {
  Begin(memory_.values, memory_.values);
  Call<v1::AbandonBranchRequest, v1::Branch>(Substitute("name: '$0'", branch));
}

void Writer::RollOut(const std::string& branch, const test::Values& overridden) {
  Begin(memory_.values, overridden, /*is_rollout=*/true);
  // It may be undone at any moment.
  const size_t undoing = Begin(memory_.values, memory_.values);
  auto rollout = Call<v1::StartRolloutRequest, v1::Rollout>(Substitute(
      "target: '$0' steps { percents: 50 bake { seconds: 1 } hold_timeout { seconds: 8 } }",
      branch));
  while (!rollout.has_end_time())
    rollout = Call<v1::GetRolloutRequest, v1::Rollout>(Substitute("name: '$0'", rollout.name()));
  if (rollout.status() != v1::Rollout::STATUS_SUCCEEDED) {
    ++undone_rollouts_;
    Abandon(branch);
    return;
  }
  if (overridden.at("first").ends_with(kPoison))
    throw std::runtime_error("a rejected release was promoted");
  ++promoted_rollouts_;
  memory_.values = overridden;
  recorder_.With([&](History& history) {
    Phase& phase = history.phases_by_app[app_].at(undoing);
    phase.plain = phase.canary = ViewOf(overridden);
  });
}

void Writer::RegisterInstance() {
  const std::string name = NewName();
  const std::string query = Substitute(
      "/nacos/v1/ns/"
      "instance?serviceName=$0&ip=127.0.0.1&port=$1&ephemeral=false&metadata=name%3D$2",
      app_, names_ % 65'535, name);
  while (true) {
    Pace();
    const auto answer =
        nacos_.Call({.url = config_urls_[random_() % 2] + query, .timeout = kCallTimeout}, stop_);
    if (answer.ok() && answer->ok()) break;
    if (answer.ok() && answer->status < 500)
      throw std::runtime_error("cannot register: " + answer->body);
  }
  ++answers_;
  ++writes_;
  memory_.writes.insert(name);
}

void Writer::AcceptRestoreOf(const Memory& backup) {
  memory_ = backup;
  Begin(backup.values, backup.values);
  Call<v1::ResolveRestoreRequest, v1::ResolveRestoreResponse>(
      Substitute("app: 'apps/$0' resolution: RESOLUTION_ACCEPT", app_));
}

void Writer::RecordAudit() {
  Audit audit{.acknowledged = memory_.writes};
  std::string token;
  do {
    const auto page = Call<v1::ListReleasesRequest, v1::ListReleasesResponse>(
        Substitute("parent: '$0' page_size: 1000 page_token: '$1'", ns_, token));
    for (const v1::Release& release : page.releases()) audit.stored.insert(release.message());
    token = page.next_page_token();
  } while (!token.empty());
  do {
    const auto page = Call<v1::ListInstancesRequest, v1::ListInstancesResponse>(
        Substitute("parent: 'envs/dev/tenants/public/groups/DEFAULT_GROUP/services/$0' page_size: "
                   "1000 page_token: '$1'",
                   app_, token));
    for (const v1::Instance& instance : page.instances())
      audit.stored.insert(instance.registration().metadata().at("name"));
    token = page.next_page_token();
  } while (!token.empty());
  recorder_.With([&](History& history) { history.audits.push_back(std::move(audit)); });
}

std::string Writer::NewName() { return absl::StrCat(app_, "-", ++names_); }

size_t Writer::Begin(const test::Values& plain, const test::Values& canary, bool is_rollout) {
  return recorder_.With([&](History& history) {
    std::vector<Phase>& phases = history.phases_by_app[app_];
    phases.push_back({ViewOf(plain), ViewOf(canary), history.ticks, is_rollout});
    return phases.size() - 1;
  });
}

template <typename Request, typename Response>
Response Writer::Call(const std::string& text) {
  auto request = test::Proto<Request>(text);
  Response response;
  if constexpr (requires { request.request_id(); }) {
    request.set_request_id(crypto::RandomHex(16));
    // As if the answer had been lost.
    if (random_() % 8 == 0) {
      CallUntilAnswered(request, response);
      ++repeats_;
    }
    CallUntilAnswered(request, response);
    ++writes_;
  } else {
    CallUntilAnswered(request, response);
  }
  return response;
}

void Writer::CallUntilAnswered(const rpc::Message& request, rpc::Message& response) {
  while (true) {
    Pace();
    const absl::Status status = portals_[random_() % 2].CallInto(request, response, kCallTimeout);
    if (status.ok()) break;
    if (!MayBeAFault(status))
      throw std::runtime_error(request.ShortDebugString() + ": " + status.ToString());
  }
  ++answers_;
}

void Writer::Pace() const {
  if (stop_.stop_requested()) throw Stopped();
  absl::SleepFor(absl::Milliseconds(60));
}

}  // namespace serin::faults
