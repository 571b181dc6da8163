#include "client/migrate/import.h"

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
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
  return absl::StrReplaceAll(KindWord(kind), {{"_", " "}});
}

std::string LineAbout(const ImportChange& change) {
  // A grant's resource is who holds it.
  return absl::StrCat(
      KindText(change.kind() == ImportChange::KIND_GRANT ? ImportChange::KIND_USER : change.kind()),
      " ", DisplayName(change.resource()), ": ", change.summary());
}

// Whether it is about the data, so that other apps are still worth checking.
bool IsFaultInData(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsDataLoss(status) ||
         absl::IsAlreadyExists(status) || absl::IsNotFound(status) ||
         HasReason(status, reasons::kSchemaViolation) || HasReason(status, reasons::kDrasticChange);
}

// One reading of the whole source.
class Pass {
 public:
  Pass(const Portal& portal, v1::ImportDataRequest options, bool lists_changes, Reported& reported,
       Invocation& run)
      : portal_(portal),
        options_(std::move(options)),
        lists_changes_(lists_changes),
        reported_(reported),
        run_(run) {}

  absl::Status Run(Source& source, const Selection& selection) {
    constexpr int kMostFaultsShown = 20;
    RETURN_IF_ERROR(
        Send([&](ImportBatcher& batcher) { return source.ReadCommon(selection, batcher); }));
    std::vector<Id> apps = source.apps();
    std::erase_if(apps, [&](const Id& app) { return selection.Skips(app); });
    int faults = 0;
    for (size_t done = 0; done < apps.size() && faults < kMostFaultsShown; ++done) {
      if (!lists_changes_) ShowProgress(done, apps.size());
      const absl::Status status = Send(
          [&](ImportBatcher& batcher) { return source.ReadApp(apps[done], selection, batcher); });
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
    }
    run_.err().EndProgress();
    if (faults == 0) return absl::OkStatus();
    return Error(reasons::kInvalidField,
                 "nothing was imported; mend what is named above, or leave it out with --skip");
  }

  bool changes_anything() const { return !counts_.empty(); }
  // Each as APP/ENV.
  const std::vector<std::string>& opened() const { return opened_; }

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

  void ShowProgress(size_t done, size_t all) {
    constexpr size_t kSteps = 20;
    run_.err().ShowProgress(
        absl::StrCat(is_plan() ? "Checking: " : "Importing: ", done * kSteps / all * (100 / kSteps),
                     "% of ", all, all == 1 ? " app" : " apps"));
  }

  absl::Status Send(absl::FunctionRef<absl::Status(ImportBatcher&)> read) {
    ImportBatcher batcher([this](v1::ImportDataRequest& request) { return Call(request); },
                          [this](const std::string& warning) { Warn(warning); });
    RETURN_IF_ERROR(read(batcher));
    return batcher.request().ByteSizeLong() == 0 ? absl::OkStatus() : batcher.Finish();
  }

  absl::Status Call(v1::ImportDataRequest& request) {
    request.MergeFrom(options_);
    ASSIGN_OR_RETURN(const auto response, portal_.Call<v1::ImportDataResponse>(request));
    for (const ImportChange& change : response.changes()) {
      const bool may_repeat = is_plan() && change.kind() != ImportChange::KIND_DRAFT &&
                              change.kind() != ImportChange::KIND_RELEASE;
      if (may_repeat && !IsFirstTime(change.SerializeAsString())) continue;
      ++counts_[change.kind()];
      if (change.kind() == ImportChange::KIND_OPEN_APP)
        opened_.push_back(DisplayName(change.resource()));
      if (lists_changes_) run_.out().Print(LineAbout(change));
    }
    for (const std::string& warning : response.warnings()) Warn(warning);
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

  const Portal& portal_;
  v1::ImportDataRequest options_;
  bool lists_changes_;
  Reported& reported_;
  Invocation& run_;
  std::map<ImportChange::Kind, int> counts_;
  std::vector<std::string> opened_;
};

}  // namespace

absl::Status ImportFromApollo(Source& source, const Selection& selection,
                              const v1::ImportDataRequest& options, Invocation& run) {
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
  Pass plan(portal, dry_run, is_dry && !run.json(), reported, run);
  RETURN_IF_ERROR(plan.Run(source, selection));
  if (is_dry) return report(plan, "Would change ");
  if (plan.changes_anything()) {
    run.Note("The plan, which --dry-run lists in full, is to change ", plan.Totals(), ".");
    if (!plan.opened().empty()) {
      run.Note("These enforce no access key in Apollo, and will be open to anybody: ",
               absl::StrJoin(plan.opened(), ", "), ".");
    }
    if (run.ShouldConfirm()) RETURN_IF_ERROR(Invocation::Confirm("Make these changes?"));
  }
  // Runs even if the plan is empty, since it also records what was the same on both sides.
  Pass real(portal, options, /*lists_changes=*/false, reported, run);
  RETURN_IF_ERROR(real.Run(source, selection));
  return report(real, "Changed ");
}

}  // namespace serin::cli
