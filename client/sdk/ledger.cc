#include "client/sdk/ledger.h"

#include <algorithm>
#include <utility>

#include "client/sdk/settings.h"
#include "common/files/files.h"
#include "common/model/limits.h"
#include "common/status/macros.h"
#include "common/status/quote.h"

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

std::optional<std::string> Validate(const Validator& validator, const Snapshot& candidate) {
  std::optional<std::string> reason;
  try {
    if (validator) reason = validator(candidate);
  } catch (...) {
    reason = "the validator threw: " + CurrentExceptionText();
  }
  if (!reason) return std::nullopt;
  // Text that is not UTF-8 would make the service drop the stream.
  return reason->empty() ? "the validator gave no reason"
                         : Shorten(*reason, limits::kDescriptionBytes);
}

Ledger::Ledger(const Options& options, std::shared_ptr<const Surroundings> surroundings, Log log,
               Publish publish)
    : options_(options),
      surroundings_(std::move(surroundings)),
      log_(std::move(log)),
      publish_(std::move(publish)),
      cache_(options) {
  for (const std::string& name : options_.namespaces) {
    layers_.push_back({.status = {.name = name}});
    LoadCached(name, accounts_.emplace_back());
  }
  publish_(std::make_shared<const State>(surroundings_, layers_));
}

void Ledger::LoadCached(const std::string& name, Account& account) {
  const absl::StatusOr<CachedView> cached = cache_.Load(name);
  if (!cached.ok()) {
    log_.Write(LogLevel::kWarning, "ignoring the cache ", files::QuotePath(cache_.PathOf(name)),
               ": ", cached.status().message());
    return;
  }
  if (cached->view == nullptr) return;
  const View& view = *cached->view;
  account.received = account.cached = cached->view;
  account.needs_whole = view.has_secrets;
  revision_ = std::max(revision_, cached->revision);
  // It moves to the new key only once a replica has answered, in case that key is wrong.
  if (cached->under_previous_key) return;
  account.saved_view_id = view.id;
  account.saved_encrypted = cached->encrypted;
  // Encrypts a file that was written in plain text and may have secrets.
  Save(name, view, cached->revision, view.has_secrets, account);
}

// Does nothing if the file is as it should be.
void Ledger::Save(const std::string& name, const View& view, int64_t revision, bool has_secrets,
                  Account& account) {
  if (view.id == account.saved_view_id && has_secrets == account.saved_encrypted) return;
  if (const absl::Status saved = cache_.Save(name, view, revision, has_secrets); !saved.ok()) {
    log_.Write(LogLevel::kWarning, "cannot cache ", name, ": ", saved.message());
    return;
  }
  account.saved_view_id = view.id;
  account.saved_encrypted = has_secrets;
}

client::v1::Subscribe Ledger::Resume() const {
  client::v1::Subscribe subscribe;
  subscribe.set_will_report(true);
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
  for (size_t i = 0; i < accounts_.size(); ++i) {
    client::v1::Subscribe::Namespace& ns = *subscribe.add_namespaces();
    ns.set_name(options_.namespaces[i]);
    const Account& account = accounts_[i];
    if (account.received != nullptr && !account.needs_whole) ns.set_view_id(account.received->id);
  }
  return subscribe;
}

absl::StatusOr<std::vector<client::v1::Report>> Ledger::Take(
    const client::v1::WatchResponse& response, bool first) {
  const std::scoped_lock lock(mutex_);
  RETURN_IF_ERROR(Receive(response));
  const auto is_new = [this](size_t i) {
    return accounts_[i].received->id != accounts_[i].rejected_view_id;
  };
  if (std::ranges::any_of(Pending(), is_new)) JudgeReceived();
  // A namespace may have been rejected only for want of another, which the cache now supplies.
  if (JudgeCached() && layers_.size() > 1) JudgeReceived();

  std::vector<client::v1::Report> reports;
  for (size_t i = 0; i < layers_.size(); ++i) {
    NoteOutcome(i, first);
    if (std::optional<client::v1::Report> report = NewReport(i, first)) reports.push_back(*report);
  }
  publish_(std::make_shared<const State>(surroundings_, layers_));

  // Only now, so that a slow disk does not hold up the application.
  for (size_t i = 0; i < layers_.size(); ++i) {
    const Layer& layer = layers_[i];
    if (layer.view == nullptr) continue;
    Save(layer.status.name, *layer.view, revision_, layer.status.has_secrets, accounts_[i]);
  }
  return reports;
}

void Ledger::FallBackToCache() {
  const std::scoped_lock lock(mutex_);
  if (JudgeCached()) publish_(std::make_shared<const State>(surroundings_, layers_));
}

absl::Status Ledger::Receive(const client::v1::WatchResponse& response) {
  Views views;
  for (const client::v1::WatchResponse::Update& update : response.updates()) {
    const size_t i =
        std::ranges::find(options_.namespaces, update.namespace_()) - options_.namespaces.begin();
    if (i == accounts_.size()) continue;
    views[i] = update.has_view() ? WholeView(update.view(), accounts_[i].received.get()) : nullptr;
    if (update.has_view() && views[i] == nullptr) {
      accounts_[i].needs_whole = true;
      return absl::InternalError("it sent changes to a view that it had not sent");
    }
  }
  for (auto& [i, view] : views) {
    accounts_[i].received = std::move(view);
    accounts_[i].needs_whole = false;
  }
  revision_ = response.revision();
  return absl::OkStatus();
}

std::vector<size_t> Ledger::Pending() const {
  std::vector<size_t> pending;
  for (size_t i = 0; i < accounts_.size(); ++i) {
    const View* received = accounts_[i].received.get();
    if (received != nullptr && received->id != layers_[i].status.view_id) pending.push_back(i);
  }
  return pending;
}

// Views that were rejected before get another chance, since they may fit with the new ones.
void Ledger::JudgeReceived() {
  Views views;
  for (const size_t i : Pending()) views[i] = accounts_[i].received;
  for (const auto& [i, reason] : Adopt(std::move(views), Source::kRemote)) {
    const std::string& view_id = accounts_[i].received->id;
    if (std::exchange(accounts_[i].rejected_view_id, view_id) == view_id) continue;
    layers_[i].status.rejection = reason;
    log_.Write(LogLevel::kError, "rejected a release of ", layers_[i].status.name, ": ",
               Quote(OnOneLine(reason), limits::kDescriptionBytes));
  }
}

bool Ledger::JudgeCached() {
  Views views;
  for (size_t i = 0; i < accounts_.size(); ++i) {
    std::shared_ptr<const View> cached = std::move(accounts_[i].cached);
    const bool needed = cached != nullptr && layers_[i].view == nullptr;
    if (needed && cached->id != accounts_[i].rejected_view_id) views[i] = std::move(cached);
  }
  const std::map<size_t, std::string> reasons = Adopt(views, Source::kCache);
  for (const auto& [i, view] : views) {
    if (reasons.contains(i)) {
      log_.Write(LogLevel::kError, "rejected the cache of ", layers_[i].status.name, ": ",
                 Quote(OnOneLine(reasons.at(i)), limits::kDescriptionBytes));
    } else {
      log_.Write(LogLevel::kWarning, "read ", layers_[i].status.name, " from the cache");
    }
  }
  return reasons.size() < views.size();
}

void Ledger::NoteOutcome(size_t index, bool first) {
  Account& account = accounts_[index];
  NamespaceStatus& status = layers_[index].status;
  const bool published = account.received != nullptr;
  const bool in_use = published && account.received->id == status.view_id;
  if (in_use) status.source = Source::kRemote;
  // A mark covers a key's earlier values too, so a rejected view's holds for the last good one.
  if (published) {
    status.has_secrets = account.received->has_secrets || (!in_use && status.has_secrets);
  }
  if (in_use || !published) {
    status.rejection.clear();
    account.rejected_view_id.clear();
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

std::optional<client::v1::Report> Ledger::NewReport(size_t index, bool first) {
  Account& account = accounts_[index];
  const client::v1::Report last = std::exchange(account.reported, {});
  if (account.received == nullptr) return std::nullopt;
  const NamespaceStatus& status = layers_[index].status;
  client::v1::Report& report = account.reported;
  report.set_namespace_(status.name);
  report.set_view_id(account.received->id);
  report.set_outcome(account.received->id == status.view_id ? client::v1::Report::OUTCOME_APPLIED
                                                            : client::v1::Report::OUTCOME_REJECTED);
  report.set_reason(status.rejection);
  const bool repeats = last.view_id() == report.view_id() && last.outcome() == report.outcome();
  return repeats && !first ? std::nullopt : std::optional(report);
}

std::map<size_t, std::string> Ledger::Adopt(Views views, Source source) {
  // One at a time only if they fail together, so that a bad release is not blamed on a good one.
  if (views.size() > 1 && !AdoptTogether(views, source)) return {};
  std::map<size_t, std::string> reasons;
  // One that is adopted may be what another lacked.
  do {
    reasons.clear();
    for (const auto& [i, view] : views) {
      if (auto reason = AdoptTogether({{i, view}}, source)) reasons[i] = *std::move(reason);
    }
  } while (std::erase_if(views, [&](const auto& view) { return !reasons.contains(view.first); }));
  return reasons;
}

std::optional<std::string> Ledger::AdoptTogether(const Views& views, Source source) {
  std::vector<Layer> layers = layers_;
  for (const auto& [i, view] : views) {
    absl::StatusOr<Layer> layer = Layer::Of(options_.namespaces[i], view, source, options_.flatten);
    if (!layer.ok()) return std::string(layer.status().message());
    // Falling back to the cache does not take back the rejection that caused it.
    if (source == Source::kCache) layer->status.rejection = layers[i].status.rejection;
    layers[i] = *std::move(layer);
  }
  if (options_.validator) {
    const Snapshot candidate(std::make_shared<const State>(surroundings_, layers));
    if (std::optional<std::string> reason = Validate(options_.validator, candidate)) return reason;
  }
  layers_ = std::move(layers);
  return std::nullopt;
}

}  // namespace serin::sdk
