#include "config-service/protocols/serin/subscription.h"

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/format.h"
#include "common/model/limits.h"
#include "common/model/resolution/view.h"
#include "common/secrets/masker.h"
#include "config-service/protocols/serin/frames.h"

namespace serin::config {
namespace {

// A mark leaves a view's id alone, and a client that resumes may have missed one.
void AddNewsOfSecrets(const std::string& name, const View& view, const View& held, bool resumes,
                      WatchFrame& frame) {
  const bool knows_of_secrets = !resumes && held.has_secrets();
  if (view.has_secrets() != knows_of_secrets) frame.AddUpdate(name, view.ChangesSince(held));
}

}  // namespace

absl::StatusOr<Subscription> Subscription::From(const client::v1::Subscribe& request,
                                                const Origin& origin) {
  RETURN_IF_ERROR(limits::CheckCount("namespaces on a stream", request.namespaces_size(),
                                     limits::kNamespacesPerStream));
  Subscription subscription;
  ASSIGN_OR_RETURN(subscription.client_, ClientOf(request.client(), origin));
  subscription.origin_ = origin;
  subscription.will_report_ = request.will_report();
  subscription.observer_ = request.client().observer();
  subscription.watched_.reserve(request.namespaces_size());
  for (const client::v1::Subscribe::Namespace& ns : request.namespaces()) {
    ASSIGN_OR_RETURN(Id id, NamespaceAskedFor(ns.name()));
    subscription.watched_.push_back({ns.name(), std::move(id), ns.view_id()});
  }
  return subscription;
}

void Subscription::Succeed(const Subscription& earlier) {
  absl::flat_hash_map<absl::string_view, const Watched*> before;
  for (const Watched& watched : earlier.watched_) before[watched.name] = &watched;
  for (Watched& watched : watched_) {
    if (const auto same = before.find(watched.name); same != before.end()) watched = *same->second;
  }
}

std::vector<Topic> Subscription::Interests() const {
  std::vector<Topic> interests;
  interests.reserve(watched_.size());
  for (const Watched& watched : watched_)
    interests.push_back({watched.ns.key(), client_.app.key()});
  return interests;
}

std::shared_ptr<const View> Subscription::Watched::MoveTo(const std::shared_ptr<const View>& view,
                                                          const Layers& layers, ViewCache& views) {
  std::shared_ptr<const View> held = std::exchange(sent, view);
  const std::string claimed = std::exchange(claimed_view_id, {});
  if (view == nullptr || claimed.empty()) return held;
  return claimed == view->id() ? view : views.FindPredecessor(layers, claimed);
}

absl::StatusOr<Subscription::Resolution> Subscription::Resolve(Delivery& delivery) const {
  std::optional<internal::v1::ClientSession> refused;
  auto resolution = delivery.replica.Read([&](const State& state) -> absl::StatusOr<Resolution> {
    const auto proves = [this](auto secret) { return origin_.Proves(secret); };
    Resolution now{.revision = state.revision};
    ASSIGN_OR_RETURN(now.access_key, Delivery::Admit(state, client_, proves));
    now.layers.reserve(watched_.size());
    for (const Watched& watched : watched_) {
      auto layers = state.directory.Resolve(client_, watched.ns, !now.access_key.empty());
      if (!layers.ok() && !observer_) refused = DescribeRefusal(state, layers.status());
      ASSIGN_OR_RETURN(now.layers.emplace_back(), std::move(layers));
    }
    return now;
  });
  if (refused) delivery.tracker.Refused(*std::move(refused));
  return resolution;
}

absl::StatusOr<std::optional<grpc::ByteBuffer>> Subscription::NextResponse(Delivery& delivery) {
  const absl::StatusOr<Resolution> resolution = Resolve(delivery);
  if (!resolution.ok()) {
    // It may be refused for a key that has just become secret, and which a reason quotes.
    for (Watched& watched : watched_) watched.reason.clear();
    return resolution.status();
  }
  const auto& [revision, access_key, resolved] = *resolution;
  if (std::exchange(access_key_, access_key) != access_key) has_news_ = true;

  const absl::Time last_look = std::exchange(last_look_, absl::Now());
  const bool is_first = last_look == absl::InfiniteFuture();
  WatchFrame frame;
  for (size_t i = 0; i < watched_.size(); ++i) {
    Watched& watched = watched_[i];
    const std::shared_ptr<const View> view = delivery.views.Get(resolved[i]);
    const std::shared_ptr<const View> held = watched.MoveTo(view, resolved[i], delivery.views);
    if (view == nullptr) {
      if (held == nullptr && !is_first) continue;
      frame.AddUpdate(watched.name, std::nullopt);
    } else {
      if (held != nullptr && held->id() == view->id()) {
        AddNewsOfSecrets(watched.name, *view, *held, is_first, frame);
        continue;
      }
      frame.AddUpdate(watched.name, held == nullptr ? view->Whole() : view->ChangesSince(*held));
      watched.is_new_release = view->publish_time() > last_look;
    }
    watched.state = v1::Client::STATE_DELIVERED;
    watched.reason.clear();
  }
  MaskReasonsAgain();
  if (frame.empty() && !is_first) return std::nullopt;
  has_news_ = true;
  return std::move(frame).Finish(revision);
}

std::vector<std::shared_ptr<const View>> Subscription::Sent() const {
  std::vector<std::shared_ptr<const View>> views;
  views.reserve(watched_.size());
  for (const Watched& watched : watched_) views.push_back(watched.sent);
  return views;
}

absl::Status Subscription::Take(const client::v1::Report& report, Delivery& delivery) {
  const bool rejected = report.outcome() == client::v1::Report::OUTCOME_REJECTED;
  if (!rejected && report.outcome() != client::v1::Report::OUTCOME_APPLIED) {
    return Error(reasons::kInvalidField, "a report's outcome must be applied or rejected");
  }
  const auto state = rejected ? v1::Client::STATE_REJECTED : v1::Client::STATE_APPLIED;
  ASSIGN_OR_RETURN(Watched* const watched, FindReported(report.namespace_(), report.view_id()));
  if (watched == nullptr || std::exchange(watched->state, state) == state) return absl::OkStatus();
  (rejected ? delivery.rejected : delivery.applied).Increment();
  if (!rejected && watched->is_new_release)
    delivery.publish_to_applied.Observe(absl::Now() - watched->sent->publish_time());
  watched->reason =
      rejected ? WithoutSecrets(*watched, Shorten(report.reason(), limits::kDescriptionBytes)) : "";
  has_news_ = true;
  return absl::OkStatus();
}

absl::Status Subscription::Take(const client::v1::Trouble& trouble) {
  ASSIGN_OR_RETURN(Watched* const watched, FindReported(trouble.namespace_(), trouble.view_id()));
  if (watched == nullptr) return absl::OkStatus();
  watched->state = v1::Client::STATE_RETRYING;
  watched->reason = WithoutSecrets(*watched, Shorten(trouble.reason(), limits::kDescriptionBytes));
  has_news_ = true;
  return absl::OkStatus();
}

absl::StatusOr<Subscription::Watched*> Subscription::FindReported(const std::string& name,
                                                                  const std::string& view_id) {
  ASSIGN_OR_RETURN(const Id ns, NamespaceAskedFor(name));
  const auto watched = std::ranges::find(watched_, ns, &Watched::ns);
  const bool counts = !observer_ && watched != watched_.end() && watched->sent != nullptr &&
                      watched->sent->id() == view_id;
  return counts ? &*watched : nullptr;
}

// A key may have been marked as secret since.
void Subscription::MaskReasonsAgain() {
  for (Watched& watched : watched_) {
    if (watched.reason.empty()) continue;
    const std::string reason =
        std::exchange(watched.reason, WithoutSecrets(watched, watched.reason));
    if (reason != watched.reason) has_news_ = true;
  }
}

std::string Subscription::WithoutSecrets(const Watched& rejected, const std::string& reason) const {
  secrets::Masker masker;
  for (const Watched& watched : watched_) {
    if (watched.sent == nullptr) continue;
    for (const Layer& layer : watched.sent->layers()) {
      if (layer.current.release->without_secrets == nullptr) continue;
      // A value in a file can be too short to tell from any other text.
      if (&watched == &rejected && FormatOf(watched.ns.str()) != Format::kProperties) {
        return "the reason is hidden, since the file is secret";
      }
      for (const Entry& entry : layer.current.release->content) {
        if (entry.secret) masker.Add(entry.value.value_or(""));
      }
    }
  }
  return masker.Mask(reason);
}

internal::v1::ClientSession Subscription::DescribeRefusal(const State& state,
                                                          const absl::Status& refusal) const {
  internal::v1::ClientSession session;
  session.set_revision(state.revision);
  DescribeClient(client_, v1::Client::PROTOCOL_GRPC, /*access_key=*/"", session);
  for (const Watched& watched : watched_) {
    const Layers due = state.directory.Due(client_, watched.ns, /*has_access_key=*/false);
    auto& ns = DescribeNamespace(watched.ns, due.empty() ? "" : ViewId(due), due, session);
    ns.set_state(v1::Client::STATE_REJECTED);
    ns.set_reason(std::string(refusal.message()));
  }
  return session;
}

void Subscription::Describe(internal::v1::ClientSession& session) const {
  DescribeClient(client_, v1::Client::PROTOCOL_GRPC, access_key_, session);
  session.set_will_report(will_report_);
  for (const Watched& watched : watched_) {
    if (watched.sent == nullptr) {
      DescribeNamespace(watched.ns, "", {}, session);
      continue;
    }
    auto& ns = DescribeNamespace(watched.ns, watched.sent->id(), watched.sent->layers(), session);
    ns.set_state(watched.state);
    ns.set_reason(watched.reason);
  }
}

}  // namespace serin::config
