#include "config-service/core/delivery/subscription.h"

#include <algorithm>
#include <utility>

#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/model/files/secret_paths.h"
#include "common/model/format.h"
#include "common/model/limits.h"
#include "common/model/resolution/view.h"
#include "common/secrets/masker.h"
#include "config-service/core/delivery/delivery.h"

namespace serin::config {

Subscription::Subscription(Delivery& delivery, WatchRequest request)
    : delivery_(&delivery),
      requester_(std::move(request.requester)),
      will_report_(request.will_report),
      cannot_reject_(request.cannot_reject) {
  watched_.reserve(request.namespaces.size());
  for (WatchRequest::Namespace& ns : request.namespaces) {
    watched_.push_back({std::move(ns.name), std::move(ns.id), std::move(ns.view_id)});
  }
}

void Subscription::Begin(const std::shared_ptr<Watcher>& watcher, const Subscription* replaced) {
  absl::flat_hash_map<absl::string_view, const Watched*> before;
  if (replaced != nullptr) {
    for (const Watched& watched : replaced->watched_) before[watched.name] = &watched;
  }
  std::vector<Topic> topics;
  topics.reserve(watched_.size());
  for (Watched& watched : watched_) {
    if (const auto same = before.find(watched.name); same != before.end()) watched = *same->second;
    topics.push_back({watched.ns.key(), requester_.client.app.key()});
  }
  delivery_->streams_.Watch(watcher, std::move(topics));
}

std::shared_ptr<const View> Subscription::Watched::MoveTo(const std::shared_ptr<const View>& view,
                                                          const Layers& layers, ViewCache& views) {
  std::shared_ptr<const View> held = std::exchange(sent, view);
  const std::string claimed = std::exchange(claimed_view_id, {});
  if (view == nullptr || claimed.empty()) return held;
  return claimed == view->id() ? view : views.FindPredecessor(layers, claimed);
}

absl::StatusOr<Subscription::Resolution> Subscription::Resolve() const {
  Resolution now;
  std::optional<internal::v1::ClientSession> refused;
  const absl::Status status = delivery_->ReadAs(
      requester_, [&](const State& state, const std::string& key) -> absl::Status {
        now = {state.revision, key};
        now.layers.reserve(watched_.size());
        for (const Watched& watched : watched_) {
          auto layers = state.directory.Resolve(requester_.client, watched.ns, !key.empty());
          if (!layers.ok() && requester_.tracked) refused = DescribeRefusal(state, layers.status());
          ASSIGN_OR_RETURN(now.layers.emplace_back(), std::move(layers));
        }
        return absl::OkStatus();
      });
  if (refused) delivery_->tracker_.Refused(*std::move(refused));
  RETURN_IF_ERROR(status);
  return now;
}

absl::StatusOr<std::optional<Push>> Subscription::Next() {
  const absl::StatusOr<Resolution> resolution = Resolve();
  if (!resolution.ok()) {
    // It may be refused for a key that has just become secret, and which a reason quotes.
    for (Watched& watched : watched_) watched.reason.clear();
    return resolution.status();
  }
  const auto& [revision, access_key, resolved] = *resolution;
  if (std::exchange(access_key_, access_key) != access_key) has_news_ = true;

  const absl::Time last_look = std::exchange(last_look_, delivery_->clock_.Now());
  const bool is_first = last_look == absl::InfiniteFuture();
  Push push{.revision = revision};
  for (size_t i = 0; i < watched_.size(); ++i) {
    Watched& watched = watched_[i];
    const std::shared_ptr<const View> view = delivery_->views_.Get(resolved[i]);
    const std::shared_ptr<const View> held = watched.MoveTo(view, resolved[i], delivery_->views_);
    if (view == nullptr && held == nullptr && !is_first) continue;
    if (view != nullptr && held != nullptr && held->id() == view->id()) {
      // Marking a secret leaves a view's id alone, and a client that resumes may have missed that.
      const bool knows_of_secrets = !is_first && held->has_secrets();
      if (view->has_secrets() != knows_of_secrets)
        push.updates.push_back({watched.name, view, held});
      continue;
    }
    push.updates.push_back({watched.name, view, held});
    watched.is_new_release = view != nullptr && view->publish_time() > last_look;
    watched.state = v1::Client::STATE_DELIVERED;
    watched.reason.clear();
  }
  MaskReasonsAgain();
  if (push.updates.empty() && !is_first) return std::nullopt;
  has_news_ = true;
  return push;
}

std::vector<std::shared_ptr<const View>> Subscription::Sent() const {
  return ToVector(watched_, &Watched::sent);
}

void Subscription::Report(const Id& ns, const std::string& view_id, v1::Client::State state,
                          const std::string& reason, std::vector<std::string> running_releases) {
  const auto watched = std::ranges::find(watched_, ns, &Watched::ns);
  if (!requester_.tracked || watched == watched_.end() || watched->sent == nullptr ||
      watched->sent->id() != view_id) {
    return;
  }
  // A client that is retrying may give another reason each time.
  if (std::exchange(watched->state, state) == state && state != v1::Client::STATE_RETRYING) return;
  has_news_ = true;

  watched->reason = state == v1::Client::STATE_APPLIED
                        ? ""
                        : WithoutSecrets(*watched, Shorten(reason, limits::kDescriptionBytes));
  if (state == v1::Client::STATE_APPLIED || state == v1::Client::STATE_NEEDS_RESTART) {
    watched->running_releases = ToVector(
        watched->sent->layers(), [](const Layer& layer) { return layer.current.release->name; });
    delivery_->applied_.Increment();
    if (watched->is_new_release) {
      delivery_->publish_to_applied_.Observe(delivery_->clock_.Now() -
                                             watched->sent->publish_time());
    }
    return;
  }
  if (!running_releases.empty()) watched->running_releases = std::move(running_releases);
  if (state == v1::Client::STATE_REJECTED) delivery_->rejected_.Increment();
}

void Subscription::ReportTraffic(const TrafficBook::Sample& sample) {
  if (requester_.tracked) delivery_->tracker_.Served(requester_.client.app, sample);
}

void Subscription::Track(const std::shared_ptr<const Session>& session) {
  if (std::exchange(has_news_, false) && requester_.tracked) delivery_->tracker_.Changed(session);
}

void Subscription::End(const std::shared_ptr<const Session>& session) {
  delivery_->tracker_.Ended(session);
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
      const Content& content = layer.current.release->content;
      // A value in a file can be too short to tell from any other text.
      if (&watched == &rejected && layer.format != Format::kProperties &&
          std::ranges::any_of(content, &Entry::is_wholly_secret)) {
        return "the reason is hidden, since the file is secret";
      }
      for (const Entry& entry : content) {
        for (const std::string& secret : SecretsIn(layer.format, entry)) masker.Add(secret);
      }
    }
  }
  return masker.Mask(reason);
}

internal::v1::ClientSession Subscription::DescribeRefusal(const State& state,
                                                          const absl::Status& refusal) const {
  internal::v1::ClientSession session;
  session.set_revision(state.revision);
  DescribeClient(requester_.client, requester_.protocol, /*access_key=*/"", session);
  for (const Watched& watched : watched_) {
    const Layers due = state.directory.ResolveIgnoringRefusal(requester_.client, watched.ns,
                                                              /*has_access_key=*/false);
    auto& ns = DescribeNamespace(watched.ns, due.empty() ? "" : ViewId(due), due, session);
    ns.set_state(v1::Client::STATE_REJECTED);
    ns.set_reason(std::string(refusal.message()));
  }
  return session;
}

void Subscription::Describe(internal::v1::ClientSession& session) const {
  DescribeClient(requester_.client, requester_.protocol, access_key_, session);
  session.set_will_report(will_report_);
  session.set_cannot_reject(cannot_reject_);
  for (const Watched& watched : watched_) {
    if (watched.sent == nullptr) {
      DescribeNamespace(watched.ns, "", {}, session);
      continue;
    }
    auto& ns = DescribeNamespace(watched.ns, watched.sent->id(), watched.sent->layers(), session);
    ns.set_state(watched.state);
    ns.set_reason(watched.reason);
    if (watched.state != v1::Client::STATE_REJECTED) continue;
    ns.mutable_running_releases()->Add(watched.running_releases.begin(),
                                       watched.running_releases.end());
  }
}

}  // namespace serin::config
