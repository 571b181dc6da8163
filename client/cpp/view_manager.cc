#include "client/cpp/view_manager.h"

#include <algorithm>
#include <utility>

#include "client/cpp/settings.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::sdk {
namespace {

// Null if `sent` holds changes to a view other than `held`.
std::shared_ptr<const View> WholeView(const client::v1::View& sent, const View* held) {
  View view{.id = sent.id(),
            .releases = {sent.releases().begin(), sent.releases().end()},
            .has_secrets = sent.has_secrets()};
  if (!sent.base_id().empty()) {
    if (held == nullptr || held->id != sent.base_id()) return nullptr;
    view.values = held->values;
    for (const std::string& key : sent.deleted_keys()) view.values.erase(key);
  }
  for (const auto& [key, value] : sent.values()) view.values[key] = value;
  return std::make_shared<const View>(std::move(view));
}

}  // namespace

std::optional<ValidationFailure> Validate(const Validator& validator, const Snapshot& candidate) {
  std::optional<std::string> reason;
  bool is_trouble = false;
  try {
    if (validator) reason = validator(candidate);
  } catch (const TryAgain& trouble) {
    reason = trouble.what();
    is_trouble = true;
  } catch (...) {
    reason = "the validator threw: " + CurrentExceptionText();
  }
  if (!reason) return std::nullopt;
  // Text that is not UTF-8 would make the service drop the stream.
  return ValidationFailure{reason->empty() ? "the validator gave no reason"
                                           : Shorten(*reason, limits::kDescriptionBytes),
                           is_trouble};
}

void ViewManager::NamespaceState::Receive(std::shared_ptr<const View> view) {
  constexpr size_t kMostKept = 8;
  // A return to an earlier candidate's values is a rollback of all that followed it.
  const auto is_taken_back = [&view](const Candidate& earlier) {
    return view == nullptr || earlier.view->values == view->values;
  };
  candidates.erase(std::ranges::find_if(candidates, is_taken_back), candidates.end());
  if (candidates.size() == kMostKept) candidates.erase(candidates.begin());
  if (view != nullptr) candidates.push_back({view, view->id == rejected_view_id});
  received = std::move(view);
  needs_whole = false;
  // The service needs a new report on a view that it has sent again.
  reported.clear();
}

bool ViewManager::NamespaceState::has_skipped() const {
  return !rejected_view_id.empty() && !std::ranges::all_of(candidates, &Candidate::is_rejected);
}

ViewManager::ViewManager(const Options& options, std::shared_ptr<const FixedValues> fixed, Log log,
                         Publish publish)
    : options_(options),
      fixed_(std::move(fixed)),
      log_(std::move(log)),
      publish_(std::move(publish)),
      cache_(options) {
  for (const std::string& name : options_.namespaces) {
    layers_.push_back({.status = {.name = name}});
    LoadCached(name, namespaces_.emplace_back());
  }
  publish_(std::make_shared<const State>(fixed_, layers_));
}

void ViewManager::LoadCached(const std::string& name, NamespaceState& ns_state) {
  const absl::StatusOr<CachedView> cached = cache_.Load(name);
  if (!cached.ok()) {
    log_.Write(LogLevel::kWarning, "ignoring the cache ", files::QuotePath(cache_.PathOf(name)),
               ": ", cached.status().message());
    return;
  }
  if (cached->view == nullptr) return;
  const View& view = *cached->view;
  ns_state.received = ns_state.cached = cached->view;
  ns_state.cached_revision = cached->revision;
  ns_state.needs_whole = view.has_secrets;
  revision_ = std::max(revision_, cached->revision);
  // It moves to the new key only once a replica has answered, in case that key is wrong.
  if (cached->under_previous_key) return;
  ns_state.saved_view_id = view.id;
  ns_state.saved_encrypted = cached->encrypted;
  // Encrypts a file that was written in plain text and may have secrets.
  Save(name, view, cached->revision, view.has_secrets, ns_state);
}

// Does nothing if the file is as it should be.
void ViewManager::Save(const std::string& name, const View& view, int64_t revision,
                       bool has_secrets, NamespaceState& ns_state) {
  const bool failed_before = std::exchange(ns_state.save_failed, false);
  if (view.id == ns_state.saved_view_id && has_secrets == ns_state.saved_encrypted) return;
  absl::Status saved = cache_.Save(name, view, revision, has_secrets);
  // The old file's view may have been rolled back, so no later run may start from it. Removing it
  // also frees space.
  if (!saved.ok() && view.id != ns_state.saved_view_id && cache_.Remove(name)) {
    ns_state.saved_view_id.clear();
    saved = cache_.Save(name, view, revision, has_secrets);
  }
  if (!saved.ok()) {
    ns_state.save_failed = true;
    if (failed_before) return;
    log_.Write(LogLevel::kWarning, "cannot cache ", name,
               ", and will try again: ", saved.message());
    return;
  }
  ns_state.saved_view_id = view.id;
  ns_state.saved_encrypted = has_secrets;
}

client::v1::Subscribe ViewManager::Resume() const {
  client::v1::Subscribe subscribe;
  subscribe.set_will_report(true);
  subscribe.set_cannot_reject(!options_.can_reject.value_or(options_.validator != nullptr));
  client::v1::Client& client = *subscribe.mutable_client();
  client.set_app(options_.app);
  client.set_environment(options_.environment);
  client.set_cluster(options_.cluster);
  client.set_data_center(options_.data_center);
  client.set_id(ClientIdOf(options_));
  client.set_ip(options_.ip);
  for (const std::string& label : options_.labels) client.add_labels(label);

  const std::scoped_lock lock(mutex_);
  subscribe.set_revision(revision_);
  for (size_t i = 0; i < namespaces_.size(); ++i) {
    client::v1::Subscribe::Namespace& ns = *subscribe.add_namespaces();
    ns.set_name(options_.namespaces[i]);
    const NamespaceState& ns_state = namespaces_[i];
    if (ns_state.received != nullptr && !ns_state.needs_whole)
      ns.set_view_id(ns_state.received->id);
  }
  return subscribe;
}

absl::StatusOr<ViewManager::Reports> ViewManager::Take(
    const std::vector<client::v1::WatchResponse>& responses, bool first) {
  const std::scoped_lock lock(mutex_);
  for (const client::v1::WatchResponse& response : responses) RETURN_IF_ERROR(Receive(response));
  has_been_answered_ = true;
  const auto is_new = [this](size_t i) {
    return namespaces_[i].received->id != namespaces_[i].rejected_view_id;
  };
  if (std::ranges::any_of(Pending(), is_new)) TryReceived();
  // A namespace may have been rejected only for want of another, which the cache now supplies.
  if (TryCached() && layers_.size() > 1) TryReceived();
  return PublishAndReport(first);
}

bool ViewManager::has_retries() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(namespaces_, [](const NamespaceState& ns_state) {
    return ns_state.save_failed || !ns_state.troubled_view_id.empty() || ns_state.has_skipped();
  });
}

ViewManager::Reports ViewManager::Retry() {
  const std::scoped_lock lock(mutex_);
  const bool is_troubled = std::ranges::any_of(namespaces_, [](const NamespaceState& ns_state) {
    return !ns_state.troubled_view_id.empty();
  });
  if (!has_been_answered_) {
    if (is_troubled && TryCached()) publish_(std::make_shared<const State>(fixed_, layers_));
    return {};
  }
  if (!is_troubled && std::ranges::none_of(namespaces_, &NamespaceState::has_skipped)) {
    SaveAll();
    return {};
  }
  if (is_troubled) TryReceived();
  for (const size_t i : Pending()) {
    if (namespaces_[i].has_skipped()) TrySkipped(i);
  }
  TryCached();
  return PublishAndReport(/*first=*/false);
}

ViewManager::Reports ViewManager::PublishAndReport(bool first) {
  Reports reports;
  for (size_t i = 0; i < layers_.size(); ++i) {
    NoteOutcome(i, first);
    if (auto report = NewReport(i, first)) reports.push_back(*std::move(report));
  }
  publish_(std::make_shared<const State>(fixed_, layers_));
  // Only now, so that a slow disk does not hold up the application.
  SaveAll();
  return reports;
}

void ViewManager::SaveAll() {
  for (size_t i = 0; i < layers_.size(); ++i) {
    const Layer& layer = layers_[i];
    if (layer.view == nullptr) continue;
    Save(layer.status.name, *layer.view, revision_, layer.status.has_secrets, namespaces_[i]);
  }
}

void ViewManager::FallBackToCache() {
  const std::scoped_lock lock(mutex_);
  if (has_been_answered_) return;
  TryCached();
  publish_(std::make_shared<const State>(fixed_, layers_));
}

absl::Status ViewManager::Receive(const client::v1::WatchResponse& response) {
  Views views;
  for (const client::v1::WatchResponse::Update& update : response.updates()) {
    const size_t i =
        std::ranges::find(options_.namespaces, update.namespace_()) - options_.namespaces.begin();
    if (i == namespaces_.size()) continue;
    views[i] =
        update.has_view() ? WholeView(update.view(), namespaces_[i].received.get()) : nullptr;
    if (update.has_view() && views[i] == nullptr) {
      namespaces_[i].needs_whole = true;
      return absl::InternalError("it sent changes to a view that it had not sent");
    }
  }
  for (auto& [i, view] : views) namespaces_[i].Receive(std::move(view));
  revision_ = response.revision();
  return absl::OkStatus();
}

std::vector<size_t> ViewManager::Pending() const {
  std::vector<size_t> pending;
  for (size_t i = 0; i < namespaces_.size(); ++i) {
    const View* received = namespaces_[i].received.get();
    if (received != nullptr && received->id != layers_[i].status.view_id) pending.push_back(i);
  }
  return pending;
}

// Views that were rejected before get another chance, since they may fit with the new ones.
void ViewManager::TryReceived() {
  Views views;
  for (const size_t i : Pending()) views[i] = namespaces_[i].received;
  for (const auto& [i, failure] : Apply(std::move(views), Source::kRemote)) {
    const std::string& view_id = namespaces_[i].received->id;
    if (failure.is_trouble) {
      namespaces_[i].rejected_view_id.clear();
      layers_[i].status.rejection.clear();
      NoteTrouble(i, view_id, failure.reason);
    } else if (std::exchange(namespaces_[i].rejected_view_id, view_id) != view_id) {
      layers_[i].status.rejection = failure.reason;
      TrySkipped(i);
      log_.Write(LogLevel::kError, "rejected a release of ", layers_[i].status.name, ": ",
                 Quote(OnOneLine(failure.reason), limits::kDescriptionBytes));
    }
  }
}

// A view that was skipped for one that is now rejected may be the rollback of the one in use.
void ViewManager::TrySkipped(size_t index) {
  NamespaceState& ns_state = namespaces_[index];
  const std::string rejection = layers_[index].status.rejection;
  std::vector<Candidate>& candidates = ns_state.candidates;
  for (auto next = candidates.rbegin(); next != candidates.rend(); ++next) {
    next->is_rejected |= next->view->id == ns_state.rejected_view_id;
    if (next->is_rejected) continue;
    const bool is_in_use = next->view->id == layers_[index].status.view_id;
    const auto failure =
        is_in_use ? std::nullopt : ApplyTogether({{index, next->view}}, Source::kRemote);
    if (failure && failure->is_trouble) return;
    if (!failure) {
      candidates.erase(candidates.begin(), next.base());
      layers_[index].status.rejection = rejection;
      return;
    }
    next->is_rejected = true;
  }
}

bool ViewManager::TryCached() {
  Views views;
  for (size_t i = 0; i < namespaces_.size(); ++i) {
    NamespaceState& ns_state = namespaces_[i];
    std::shared_ptr<const View> cached = std::move(ns_state.cached);
    // A later view that has only met trouble may well be the rollback of this one.
    const bool awaits_another = has_been_answered_ && !ns_state.troubled_view_id.empty();
    if (!has_been_answered_) ns_state.troubled_view_id.clear();
    const bool needed = cached != nullptr && layers_[i].view == nullptr && !awaits_another;
    // With other namespaces, it may have been rejected only for want of one of those.
    if (needed && (cached->id != ns_state.rejected_view_id || layers_.size() > 1))
      views[i] = std::move(cached);
  }
  const std::map<size_t, ValidationFailure> failures = Apply(views, Source::kCache);
  for (const auto& [i, view] : views) {
    const auto failure = failures.find(i);
    if (failure == failures.end()) {
      log_.Write(LogLevel::kWarning, "read ", layers_[i].status.name, " from the cache");
    } else if (failure->second.is_trouble) {
      namespaces_[i].cached = view;
      NoteTrouble(i, view->id, failure->second.reason);
    } else {
      log_.Write(LogLevel::kError, "rejected the cache of ", layers_[i].status.name, ": ",
                 Quote(OnOneLine(failure->second.reason), limits::kDescriptionBytes));
    }
  }
  return failures.size() < views.size();
}

void ViewManager::NoteTrouble(size_t index, const std::string& view_id, const std::string& reason) {
  namespaces_[index].troubled_view_id = view_id;
  NamespaceStatus& status = layers_[index].status;
  if (std::exchange(status.trouble, reason) == reason) return;
  log_.Write(LogLevel::kWarning, "cannot apply ", status.name,
             " yet, and will try again: ", Quote(OnOneLine(reason), limits::kDescriptionBytes));
}

void ViewManager::NoteOutcome(size_t index, bool first) {
  NamespaceState& ns_state = namespaces_[index];
  NamespaceStatus& status = layers_[index].status;
  const bool published = ns_state.received != nullptr;
  const bool in_use = published && ns_state.received->id == status.view_id;
  if (in_use) status.source = Source::kRemote;
  // Marking a key as secret covers its earlier values too, so a rejected view's flag also holds for
  // the last good one.
  if (published) {
    status.has_secrets = ns_state.received->has_secrets || (!in_use && status.has_secrets);
  }
  if (in_use || !published) {
    status.rejection.clear();
    ns_state.rejected_view_id.clear();
    ns_state.candidates.clear();
  }
  if (in_use || !published || ns_state.rejected_view_id == ns_state.received->id) {
    status.trouble.clear();
    ns_state.troubled_view_id.clear();
  }
  const bool deleted = !published && status.source != Source::kNone;
  if (deleted && !status.deleted) {
    log_.Write(LogLevel::kWarning, status.name, " is no longer published; keeping its last values");
  } else if (first && !published && !deleted) {
    log_.Write(LogLevel::kWarning, "nothing is published for ",
               DescribeNamespace(options_, status.name));
  }
  status.deleted = deleted;
}

std::optional<client::v1::WatchRequest> ViewManager::NewReport(size_t index, bool first) {
  NamespaceState& ns_state = namespaces_[index];
  const std::string last = std::exchange(ns_state.reported, {});
  if (ns_state.received == nullptr) return std::nullopt;
  const NamespaceStatus& status = layers_[index].status;
  client::v1::WatchRequest request;
  const auto fill = [&](auto& report, const std::string& reason) {
    report.set_namespace_(status.name);
    report.set_view_id(ns_state.received->id);
    report.set_reason(reason);
  };
  if (status.trouble.empty()) {
    fill(*request.mutable_report(), status.rejection);
    request.mutable_report()->set_outcome(ns_state.received->id == status.view_id
                                              ? client::v1::Report::OUTCOME_APPLIED
                                              : client::v1::Report::OUTCOME_REJECTED);
    if (const auto& running = layers_[index].view;
        running != nullptr && running->id != ns_state.received->id) {
      request.mutable_report()->mutable_running_releases()->Add(running->releases.begin(),
                                                                running->releases.end());
    }
  } else {
    fill(*request.mutable_trouble(), status.trouble);
  }
  ns_state.reported = request.SerializeAsString();
  return ns_state.reported == last && !first ? std::nullopt : std::optional(request);
}

std::map<size_t, ValidationFailure> ViewManager::Apply(Views views, Source source) {
  // One at a time only if they fail together, so that a bad release is not blamed on a good one.
  std::optional<ValidationFailure> together;
  if (views.size() > 1) {
    together = ApplyTogether(views, source);
    if (!together) return {};
  }
  std::map<size_t, ValidationFailure> reasons;
  // A view that is applied may be what another lacked.
  do {
    reasons.clear();
    for (const auto& [i, view] : views) {
      if (auto reason = ApplyTogether({{i, view}}, source)) reasons[i] = *std::move(reason);
    }
  } while (std::erase_if(views, [&](const auto& view) { return !reasons.contains(view.first); }));
  // While nothing is in use, each may have failed alone only for want of the others.
  if (together &&
      std::ranges::none_of(layers_, [](const Layer& layer) { return layer.view != nullptr; })) {
    for (auto& [i, reason] : reasons) reason = *together;
  }
  return reasons;
}

std::optional<ValidationFailure> ViewManager::ApplyTogether(const Views& views, Source source) {
  std::vector<Layer> layers = layers_;
  for (const auto& [i, view] : views) {
    absl::StatusOr<Layer> layer = Layer::Of(options_.namespaces[i], view, source, options_);
    if (!layer.ok()) return ValidationFailure{std::string(layer.status().message())};
    // Falling back to the cache does not take back the rejection that caused it.
    if (source == Source::kCache) layer->status.rejection = layers[i].status.rejection;
    layer->status.revision = source == Source::kCache ? namespaces_[i].cached_revision : revision_;
    layers[i] = *std::move(layer);
  }
  if (options_.validator) {
    const auto candidate = std::make_shared<State>(fixed_, layers);
    candidate->superseded = superseded_;
    if (auto failure = Validate(options_.validator, Snapshot(candidate))) return failure;
  }
  for (const auto& [i, view] : views) {
    const std::string& warning = layers[i].profile_warning;
    if (!warning.empty() && warning != layers_[i].profile_warning)
      log_.Write(LogLevel::kWarning, warning);
  }
  layers_ = std::move(layers);
  return std::nullopt;
}

}  // namespace serin::sdk
