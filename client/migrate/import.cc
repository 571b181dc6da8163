#include "client/migrate/import.h"

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "nlohmann/json.hpp"

#include "client/cli/input/target.h"
#include "common/base/error.h"

namespace serin::cli {
namespace {

using ImportChange = v1::ImportDataResponse::Change;

// Hashes of the warnings and planned changes shown so far. A dry run keeps nothing, so each of its
// requests reports again what several of them need.
using Reported = absl::flat_hash_set<size_t>;

std::string KindWord(ImportChange::Kind kind) {
  return absl::AsciiStrToLower(absl::StripPrefix(ImportChange::Kind_Name(kind), "KIND_"));
}

std::string KindText(ImportChange::Kind kind) {
  return absl::StrReplaceAll(KindWord(kind), {{"_", " "}, {"nacos", "Nacos"}});
}

std::string LineAbout(const ImportChange& change) {
  if (change.kind() == ImportChange::KIND_NACOS_BINDING) return "binding: " + change.summary();
  // A grant's resource is who holds it.
  return absl::StrCat(
      KindText(change.kind() == ImportChange::KIND_GRANT ? ImportChange::KIND_USER : change.kind()),
      " ", DisplayName(change.resource()), ": ", change.summary());
}

// One reading of the whole source.
class Pass {
 public:
  Pass(const Migration& migration, const Portal& portal, v1::ImportDataRequest options,
       bool lists_changes, Reported& reported, Invocation& run)
      : migration_(migration),
        portal_(portal),
        options_(std::move(options)),
        lists_changes_(lists_changes),
        reported_(reported),
        run_(run) {}

  absl::Status Run() {
    constexpr int kMostFaultsShown = 20;
    RETURN_IF_ERROR(Send(migration_.read_first));
    const std::vector<Id>& apps = migration_.apps;
    int faults = 0;
    bool is_drastic = false;
    for (size_t done = 0; done < apps.size() && faults < kMostFaultsShown; ++done) {
      ShowProgress(done);
      const absl::Status status =
          Send([&](ImportBatcher& batcher) { return migration_.read_app(apps[done], batcher); });
      if (status.ok()) continue;
      run_.err().EndProgress();
      if (!is_plan())
        return Prefixed(
            absl::StrCat(done, " of ", apps.size(),
                         " apps are imported, and running this again goes on from there"),
            status);
      if (!IsFaultInData(status)) return Prefixed("nothing was imported", status);
      run_.err().Print(absl::StrCat(apps[done].str(), ": ", status.message()), Colour::kRed);
      ++faults;
      is_drastic |= HasReason(status, reasons::kDrasticChange);
    }
    run_.err().EndProgress();
    if (faults > 0) return FaultsWereNamed(is_drastic);
    return Prefixed(is_plan() ? "nothing was imported"
                              : "the apps are imported, and running this again goes on from there",
                    Send(migration_.read_last));
  }

  bool changes_anything() const { return !counts_.empty(); }
  // Each as APP/ENV.
  const std::vector<std::string>& opened() const { return opened_; }
  // What Nacos's clients may do without signing in.
  const std::vector<std::string>& permitted() const { return permitted_; }

  // "1 app, 14 drafts".
  std::string Totals() const {
    return absl::StrJoin(counts_, ", ", [](std::string* text, const auto& count) {
      const char* plural = count.first == ImportChange::KIND_BRANCH ? "es" : "s";
      absl::StrAppend(text, count.second, " ", KindText(count.first),
                      count.second == 1 ? "" : plural);
    });
  }

  nlohmann::json CountsAsJson() const {
    nlohmann::json counts = nlohmann::json::object();
    for (const auto& [kind, count] : counts_) counts[KindWord(kind)] = count;
    return counts;
  }

 private:
  bool is_plan() const { return options_.validate_only(); }

  void ShowProgress(size_t apps_done) {
    if (lists_changes_) return;
    const char* verb = is_plan() ? "Checking" : "Importing";
    const size_t namespaces = migration_.namespace_count;
    run_.err().ShowProgress(namespaces == 0
                                ? ProgressLine(verb, apps_done, migration_.apps.size(), "app")
                                : ProgressLine(verb, namespaces_sent_, namespaces, "namespace"));
  }

  absl::Status Send(const Migration::Reader& read) {
    if (!read) return absl::OkStatus();
    ImportBatcher batcher([this](v1::ImportDataRequest& request) { return Call(request); },
                          [this](const std::string& warning) { Warn(warning); });
    RETURN_IF_ERROR(read(batcher));
    return batcher.Finish();
  }

  absl::Status Call(v1::ImportDataRequest& request) {
    request.MergeFrom(options_);
    ASSIGN_OR_RETURN(const auto response, portal_.Call<v1::ImportDataResponse>(request));
    for (const ImportChange& change : response.changes()) {
      const bool may_repeat = is_plan() && change.kind() != ImportChange::KIND_DRAFT &&
                              change.kind() != ImportChange::KIND_RELEASE;
      if (may_repeat && !IsFirstTime(change.SerializeAsString())) continue;
      counts_[change.kind()] += change.count();
      if (change.kind() == ImportChange::KIND_OPEN_APP)
        opened_.push_back(DisplayName(change.resource()));
      if (change.kind() == ImportChange::KIND_NACOS_PERMISSION)
        permitted_.push_back(change.summary());
      if (lists_changes_) run_.out().Print(LineAbout(change));
    }
    for (const std::string& warning : response.warnings()) Warn(warning);
    namespaces_sent_ += request.namespaces_size();
    if (namespaces_sent_ > 0 && namespaces_sent_ < migration_.namespace_count) ShowProgress(0);
    return absl::OkStatus();
  }

  void Warn(const std::string& warning) {
    if (!IsFirstTime(warning)) return;
    run_.err().EndProgress();
    run_.Warn(warning);
  }

  bool IsFirstTime(const std::string& text) {
    return reported_.insert(absl::Hash<std::string>()(text)).second;
  }

  const Migration& migration_;
  const Portal& portal_;
  v1::ImportDataRequest options_;
  bool lists_changes_;
  Reported& reported_;
  Invocation& run_;
  std::map<ImportChange::Kind, int> counts_;
  std::vector<std::string> opened_;
  std::vector<std::string> permitted_;
  size_t namespaces_sent_ = 0;
};

}  // namespace

bool IsFaultInData(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsDataLoss(status) ||
         absl::IsAlreadyExists(status) || absl::IsNotFound(status) ||
         HasReason(status, reasons::kSchemaViolation) || HasReason(status, reasons::kDrasticChange);
}

absl::Status FaultsWereNamed(bool one_is_drastic) {
  return Error(reasons::kInvalidField,
               "nothing was imported; mend what is named above, or leave it out with --skip",
               one_is_drastic ? "; --force allows a drastic change" : "");
}

std::string ProgressLine(absl::string_view verb, size_t done, size_t all, absl::string_view noun) {
  constexpr size_t kSteps = 20;
  return absl::StrCat(verb, ": ", done * kSteps / all * (100 / kSteps), "% of ", all, " ", noun,
                      all == 1 ? "" : "s");
}

absl::Status Migrate(const Migration& migration, const v1::ImportDataRequest& options,
                     Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const bool is_dry = options.validate_only();
  const auto report = [&](const Pass& pass, absl::string_view headline) {
    const nlohmann::json result{
        {"dryRun", is_dry}, {"changes", pass.CountsAsJson()}, {"opened", pass.opened()}};
    run.ReportJsonOr(result.dump(), pass.changes_anything()
                                        ? absl::StrCat(headline, pass.Totals(), ".")
                                        : "There is nothing to change.");
    return absl::OkStatus();
  };

  Reported reported;
  v1::ImportDataRequest dry_run = options;
  dry_run.set_validate_only(true);
  Pass plan(migration, portal, dry_run, is_dry && !run.json(), reported, run);
  RETURN_IF_ERROR(plan.Run());
  if (is_dry) return report(plan, "Would change ");
  if (plan.changes_anything()) {
    run.Note("The plan, which --dry-run lists in full, is to change ", plan.Totals(), ".");
    if (!plan.opened().empty()) {
      run.Note("These ", migration.why_open,
               ", and will be open to anybody: ", absl::StrJoin(plan.opened(), ", "), ".");
    }
    for (const std::string& what : plan.permitted()) run.Note("It will ", what, ".");
    if (run.ShouldConfirm()) RETURN_IF_ERROR(Invocation::Confirm("Make these changes?"));
  }
  // Runs even if the plan is empty, since it also records what was the same on both sides.
  Pass real(migration, portal, options, /*lists_changes=*/false, reported, run);
  RETURN_IF_ERROR(real.Run());
  return report(real, "Changed ");
}

}  // namespace serin::cli
