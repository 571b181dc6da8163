#include "client/migrate/move.h"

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

using Done = v1::ImportDataResponse::Change;

// Hashes of warnings and of planned changes. Each request of a plan would make what several need.
using Said = absl::flat_hash_set<size_t>;

std::string KindWord(Done::Kind kind) {
  return absl::AsciiStrToLower(absl::StripPrefix(Done::Kind_Name(kind), "KIND_"));
}

std::string KindText(Done::Kind kind) { return absl::StrReplaceAll(KindWord(kind), {{"_", " "}}); }

std::string LineAbout(const Done& change) {
  // A grant's resource is who holds it.
  return absl::StrCat(KindText(change.kind() == Done::KIND_GRANT ? Done::KIND_USER : change.kind()),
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
  Pass(const Portal& portal, v1::ImportDataRequest terms, bool lists_changes, Said& said,
       Invocation& run)
      : portal_(portal),
        terms_(std::move(terms)),
        lists_changes_(lists_changes),
        said_(said),
        run_(run) {}

  absl::Status Run(Source& source, const Selection& selection) {
    constexpr int kMostFaultsShown = 20;
    RETURN_IF_ERROR(Send([&](Parcels& parcels) { return source.ReadCommon(selection, parcels); }));
    std::vector<Id> apps = source.apps();
    std::erase_if(apps, [&](const Id& app) { return selection.Skips(app); });
    int faults = 0;
    for (size_t done = 0; done < apps.size() && faults < kMostFaultsShown; ++done) {
      if (!lists_changes_) ShowProgress(done, apps.size());
      const absl::Status status =
          Send([&](Parcels& parcels) { return source.ReadApp(apps[done], selection, parcels); });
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
      const char* plural = count.first == Done::KIND_BRANCH ? "es" : "s";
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
  bool is_plan() const { return terms_.validate_only(); }

  void ShowProgress(size_t done, size_t all) {
    constexpr size_t kSteps = 20;
    run_.err().ShowProgress(
        absl::StrCat(is_plan() ? "Checking: " : "Importing: ", done * kSteps / all * (100 / kSteps),
                     "% of ", all, all == 1 ? " app" : " apps"));
  }

  absl::Status Send(absl::FunctionRef<absl::Status(Parcels&)> read) {
    Parcels parcels([this](v1::ImportDataRequest& request) { return Call(request); },
                    [this](const std::string& warning) { Warn(warning); });
    RETURN_IF_ERROR(read(parcels));
    return parcels.request().ByteSizeLong() == 0 ? absl::OkStatus() : parcels.Finish();
  }

  absl::Status Call(v1::ImportDataRequest& request) {
    request.MergeFrom(terms_);
    ASSIGN_OR_RETURN(const auto response, portal_.Call<v1::ImportDataResponse>(request));
    for (const Done& change : response.changes()) {
      const bool may_repeat =
          is_plan() && change.kind() != Done::KIND_DRAFT && change.kind() != Done::KIND_RELEASE;
      if (may_repeat && !IsFirstTime(change.SerializeAsString())) continue;
      ++counts_[change.kind()];
      if (change.kind() == Done::KIND_OPEN_APP) opened_.push_back(DisplayName(change.resource()));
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
    return said_.insert(absl::Hash<std::string>()(text)).second;
  }

  const Portal& portal_;
  v1::ImportDataRequest terms_;
  bool lists_changes_;
  Said& said_;
  Invocation& run_;
  std::map<Done::Kind, int> counts_;
  std::vector<std::string> opened_;
};

}  // namespace

absl::Status MoveIn(Source& source, const Selection& selection, const v1::ImportDataRequest& terms,
                    Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const bool is_dry = terms.validate_only();
  const auto report = [&](const Pass& pass, absl::string_view headline) {
    if (run.json()) {
      run.ReportJson(nlohmann::json{
          {"dryRun", is_dry}, {"changes", pass.CountsAsJson()}, {"opened", pass.opened()}}
                         .dump());
    } else {
      run.out().Print(pass.changes_anything() ? absl::StrCat(headline, pass.Totals(), ".")
                                              : "There is nothing to change.");
    }
    return absl::OkStatus();
  };

  Said said;
  v1::ImportDataRequest rehearsal = terms;
  rehearsal.set_validate_only(true);
  Pass plan(portal, rehearsal, is_dry && !run.json(), said, run);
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
  // Even then, since it also records what was the same on both sides.
  Pass real(portal, terms, /*lists_changes=*/false, said, run);
  RETURN_IF_ERROR(real.Run(source, selection));
  return report(real, "Changed ");
}

}  // namespace serin::cli
