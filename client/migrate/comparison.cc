#include "client/migrate/comparison.h"

#include "common/base/quote.h"

namespace serin::cli {

std::vector<std::string> Differences(absl::string_view system, const ServedValues& theirs,
                                     const ServedValues& ours) {
  if (!theirs && !ours) return {};
  if (!theirs || !ours) return {absl::StrCat("only ", theirs ? system : "Serin", " serves it")};
  std::vector<std::string> differences;
  for (const auto& [key, value] : *theirs) {
    const auto own = ours->find(key);
    if (own == ours->end()) {
      differences.push_back(absl::StrCat("only ", system, " has ", Quote(key)));
    } else if (!own->second) {
      differences.push_back(Quote(key) + " is secret in Serin, so its value is not compared");
    } else if (own->second != value) {
      differences.push_back(Quote(key) + " differs");
    }
  }
  for (const auto& [key, value] : *ours) {
    if (!theirs->contains(key)) differences.push_back("only Serin has " + Quote(key));
  }
  return differences;
}

void Comparison::Add(const std::string& client, const std::vector<std::string>& differences) {
  ++compared_;
  for (const std::string& difference : differences) {
    found_.push_back({{"client", client}, {"difference", difference}});
    run_.err().EndProgress();
    if (!run_.json()) run_.out().Print(absl::StrCat(client, ": ", difference));
  }
}

absl::Status Comparison::Finish() {
  run_.err().EndProgress();
  if (run_.json())
    run_.ReportJson(nlohmann::json{{"compared", compared_}, {"differences", found_}}.dump());
  if (compared_ == 0) return absl::FailedPreconditionError("there is nothing to compare");
  if (!found_.empty())
    return absl::FailedPreconditionError(
        absl::StrCat("answers compared: ", compared_, "; differences: ", found_.size()));
  if (!run_.json())
    run_.out().Print(absl::StrCat("Both serve the same. Answers compared: ", compared_, "."));
  return absl::OkStatus();
}

}  // namespace serin::cli
