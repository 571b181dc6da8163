#include "client/agent/agent.h"

#include <mutex>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"

#include "client/agent/reserved_variables.h"
#include "client/sdk/log.h"
#include "client/sdk/settings.h"
#include "client/stack/waiting.h"
#include "common/files/files.h"
#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::agent {
namespace {

constexpr absl::Duration kDriftCheckInterval = absl::Seconds(2);

// Installing a release is how the agent validates it, so "applied" means reloaded. Thread-safe.
class Keeper {
 public:
  Keeper(const ManagedFile& file, const Assignment& assignment)
      : file_(file), assignment_(assignment) {}

  std::optional<std::string> Install(const sdk::Snapshot& candidate) {
    const sdk::NamespaceStatus view = candidate.namespaces().front();
    std::string content = *candidate.GetFile(view.name);
    if (const absl::Status status =
            assignment_.is_env_file ? CheckEnvFile(content, assignment_.allowed) : absl::OkStatus();
        !status.ok()) {
      return std::string(status.message());
    }
    const std::scoped_lock lock(mutex_);
    const bool changed = !file_.Holds(content);
    if (const absl::Status status =
            changed ? file_.Replace(content, view.has_secrets) : absl::OkStatus();
        !status.ok()) {
      return std::string(status.message());
    }
    good_ = std::move(content);
    view_id_ = view.view_id;
    has_secrets_ = view.has_secrets;
    assignment_.on_applied(view, changed);
    return std::nullopt;
  }

  // For `view` as it is now, since a key can be marked as secret with no new release. An existing
  // file's mode is not ours to change: its reader may be another user.
  void NoteSecrecy(const sdk::NamespaceStatus& view) {
    const std::scoped_lock lock(mutex_);
    if (view.view_id == view_id_) has_secrets_ = view.has_secrets;
    const bool exposed = has_secrets_ && file_.IsWorldReadable();
    if (std::exchange(exposed_, exposed) || !exposed) return;
    assignment_.client.logger(sdk::LogLevel::kWarning,
                              absl::StrCat(files::QuotePath(file_.path()),
                                           " has secrets, and every user can read it; run `chmod "
                                           "o-r` on it, and the agent will keep that mode"));
  }

  // Undoes another program's edit. One that cannot be undone is tried once, not over and over.
  void Repair() {
    const std::scoped_lock lock(mutex_);
    const bool drifted = good_ && !file_.Holds(*good_);
    if (!drifted) repair_failed_ = false;
    if (!drifted || repair_failed_) return;
    const absl::Status status = file_.Replace(*good_, has_secrets_);
    // A reload command that rewrites the file would otherwise be run for ever.
    repair_failed_ = !file_.Holds(*good_);
    assignment_.client.logger(
        sdk::LogLevel::kWarning,
        absl::StrCat(files::QuotePath(file_.path()), " was changed by something else",
                     status.ok() ? "; it has been put back" : ", and cannot be put back: ",
                     sdk::OnOneLine(status.message())));
  }

 private:
  const ManagedFile& file_;
  const Assignment& assignment_;
  std::mutex mutex_;
  std::optional<std::string> good_;
  std::string view_id_;
  bool has_secrets_ = false;
  bool exposed_ = false;
  bool repair_failed_ = false;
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
  if (status.source != sdk::Source::kNone) return absl::OkStatus();
  if (!status.rejection.empty()) return ReleaseRejected();
  if (!connection.address.empty()) {
    return absl::NotFoundError(absl::StrCat("nothing is published for ",
                                            sdk::DescribeNamespace(options, status.name),
                                            "; check the target, or run `serin publish`"));
  }
  return absl::UnavailableError("there is no usable cache, and " + connection.error);
}

absl::Status KeepFile(const ManagedFile& file, const Assignment& assignment) {
  stack::CatchStopSignals();
  Keeper keeper(file, assignment);
  sdk::Options options = assignment.client;
  options.flatten = false;
  options.validator = [&keeper](const sdk::Snapshot& next) { return keeper.Install(next); };
  const sdk::Client client(std::move(options));
  keeper.NoteSecrecy(client.namespaces().front());

  if (assignment.once) {
    RETURN_IF_ERROR(CheckLoaded(client, assignment.client));
    return client.namespaces().front().rejection.empty() ? absl::OkStatus() : ReleaseRejected();
  }
  const sdk::ConnectionStatus connection = client.connection();
  if (connection.refusal == sdk::Refusal::kSettings) return RefusalOf(connection);
  while (!stack::WaitUntil(stack::StopRequested, kDriftCheckInterval)) {
    keeper.NoteSecrecy(client.namespaces().front());
    keeper.Repair();
  }
  return absl::OkStatus();
}

}  // namespace serin::agent
