#include "client/agent/agent.h"

#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"

#include "client/agent/reserved_variables.h"
#include "client/cpp/log.h"
#include "client/cpp/settings.h"
#include "client/cpp/state.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/waiting.h"
#include "common/model/files/for_profiles.h"

namespace serin::agent {
namespace {

constexpr absl::Duration kDriftCheckInterval = absl::Seconds(2);
// The most to skip in a row, or releases that come faster than the check would never be applied.
constexpr int kMostSkipped = 5;

// Installing a release is how the agent validates it, so "applied" means reloaded. Thread-safe.
class FileSyncer {
 public:
  FileSyncer(const ManagedFile& file, const AgentOptions& settings)
      : file_(file),
        settings_(settings),
        origin_(absl::StrCat(settings.client.app, "/", settings.client.environment, "/",
                             settings.client.cluster, "/", settings.client.namespaces.front(),
                             "\n")),
        left_by_last_run_(file.Recall(origin_)) {}

  // Whether the file is as an earlier run applied it.
  bool has_last_runs_file() const { return left_by_last_run_.has_value(); }

  std::optional<std::string> Install(const sdk::Snapshot& candidate) {
    const sdk::NamespaceStatus view = candidate.namespaces().front();
    absl::StatusOr<std::string> text = TextOf(candidate, view.name);
    if (!text.ok()) return std::string(text.status().message());
    std::string content = *std::move(text);
    if (const absl::Status status =
            settings_.is_env_file ? CheckEnvFile(content, settings_.allowed) : absl::OkStatus();
        !status.ok()) {
      return std::string(status.message());
    }
    const std::scoped_lock lock(mutex_);
    const bool changed = !file_.Holds(content);
    if (changed && view.source == sdk::Source::kCache && left_by_last_run_ &&
        view.revision <= left_by_last_run_->revision) {
      good_ = left_by_last_run_->content;
      has_secrets_ = view.has_secrets;
      return "it is older than " + files::QuotePath(file_.path()) + ", which stays";
    }
    const auto skips = [&] { return candidate.superseded() && ++skipped_ <= kMostSkipped; };
    if (const absl::Status status =
            changed ? file_.Replace(content, view.has_secrets, skips) : absl::OkStatus();
        !status.ok()) {
      if (!IsRejection(status)) throw sdk::TryAgain(std::string(status.message()));
      return std::string(status.message());
    }
    skipped_ = 0;
    file_.Remember(origin_, {content, view.revision});
    good_ = std::move(content);
    view_id_ = view.view_id;
    has_secrets_ = view.has_secrets;
    settings_.on_applied(view, changed);
    return std::nullopt;
  }

  // For `view` as it is now, since a key can be marked as secret with no new release. An existing
  // file's mode is not ours to change: its reader may be another user.
  void NoteSecrecy(const sdk::NamespaceStatus& view) {
    const std::scoped_lock lock(mutex_);
    if (view.view_id == view_id_) has_secrets_ = view.has_secrets;
    const bool exposed = has_secrets_ && file_.IsWorldReadable();
    if (std::exchange(exposed_, exposed) || !exposed) return;
    settings_.client.logger(sdk::LogLevel::kWarning,
                            absl::StrCat(files::QuotePath(file_.path()),
                                         " has secrets, and every user can read it; run `chmod "
                                         "o-r` on it, and the agent will keep that mode"));
  }

  // Undoes another program's edit. It is retried only after trouble on this machine.
  void Repair() {
    const std::scoped_lock lock(mutex_);
    if (!good_ || file_.Holds(*good_)) {
      repair_failed_ = false;
      last_repair_ = absl::OkStatus();
      return;
    }
    if (repair_failed_) return;
    const absl::Status status = file_.Replace(*good_, has_secrets_);
    // A reload command that rewrites the file would otherwise be run for ever.
    repair_failed_ = (status.ok() || IsRejection(status)) && !file_.Holds(*good_);
    if (std::exchange(last_repair_, status) == status && !status.ok()) return;
    settings_.client.logger(
        sdk::LogLevel::kWarning,
        absl::StrCat(files::QuotePath(file_.path()), " was changed by something else",
                     status.ok() ? "; it has been put back" : ", and cannot be put back: ",
                     sdk::OnOneLine(status.message())));
  }

 private:
  absl::StatusOr<std::string> TextOf(const sdk::Snapshot& candidate, const std::string& name) {
    std::string text = *candidate.GetFile(name);
    if (settings_.all_profiles) return text;
    const Profiles active = sdk::ActiveProfiles(settings_.client);
    ASSIGN_OR_RETURN(FileForProfiles file, ForProfiles(FormatOf(name), std::move(text), active));
    const std::scoped_lock lock(mutex_);
    if (std::exchange(left_out_, file.left_out) != file.left_out && !file.left_out.empty() &&
        !NamesAProfile(active)) {
      settings_.client.logger(sdk::LogLevel::kWarning,
                              sdk::WarnOfLeftOut(name, file.left_out) +
                                  " or --profile, or write them all with --all-profiles");
    }
    return std::move(file.text);
  }

  const ManagedFile& file_;
  const AgentOptions& settings_;
  const std::string origin_;
  const std::optional<ManagedFile::Applied> left_by_last_run_;
  std::mutex mutex_;
  std::optional<std::string> good_;
  std::string view_id_;
  std::set<std::string> left_out_;
  bool has_secrets_ = false;
  int skipped_ = 0;
  bool exposed_ = false;
  bool repair_failed_ = false;
  absl::Status last_repair_;
};

absl::Status RefusalOf(const sdk::ConnectionStatus& connection) {
  return Error(connection.refusal == sdk::Refusal::kAccessKey ? reasons::kAccessKeyNeeded
                                                              : reasons::kInvalidField,
               connection.error);
}

absl::Status ReleaseRejected() { return absl::FailedPreconditionError("the release was rejected"); }

}  // namespace

absl::Status CheckLoaded(const sdk::Client& client, const sdk::Options& options) {
  const sdk::NamespaceStatus status = client.namespaces().front();
  const sdk::ConnectionStatus connection = client.connection();
  if (connection.refusal != sdk::Refusal::kNone) return RefusalOf(connection);
  if (!status.trouble.empty()) return absl::FailedPreconditionError(status.trouble);
  if (status.source != sdk::Source::kNone) return absl::OkStatus();
  if (!status.rejection.empty()) return ReleaseRejected();
  if (!connection.address.empty()) {
    return absl::NotFoundError(absl::StrCat("nothing is published for ",
                                            sdk::DescribeNamespace(options, status.name),
                                            "; check the target, or run `serin publish`"));
  }
  return absl::UnavailableError("there is no usable cache, and " + connection.error);
}

absl::Status SyncFile(const ManagedFile& file, const AgentOptions& settings) {
  CatchStopSignals();
  if (file.is_mount_point()) {
    settings.client.logger(
        sdk::LogLevel::kInfo,
        files::QuotePath(file.path()) + " is a mount point, so it is written in place");
  }
  FileSyncer syncer(file, settings);
  sdk::Options options = settings.client;
  options.flatten = false;
  options.validator = [&syncer](const sdk::Snapshot& next) { return syncer.Install(next); };
  const sdk::Client client(std::move(options));
  syncer.NoteSecrecy(client.namespaces().front());

  if (settings.once) {
    const absl::Status loaded = CheckLoaded(client, settings.client);
    if (absl::IsUnavailable(loaded) && syncer.has_last_runs_file()) {
      settings.client.logger(sdk::LogLevel::kWarning,
                             absl::StrCat(files::QuotePath(file.path()),
                                          " stays as it was last applied: ", loaded.message()));
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(loaded);
    return client.namespaces().front().rejection.empty() ? absl::OkStatus() : ReleaseRejected();
  }
  const sdk::ConnectionStatus connection = client.connection();
  if (connection.refusal == sdk::Refusal::kSettings) return RefusalOf(connection);
  while (!WaitUntil(StopRequested, kDriftCheckInterval)) {
    syncer.NoteSecrecy(client.namespaces().front());
    syncer.Repair();
  }
  return absl::OkStatus();
}

}  // namespace serin::agent
