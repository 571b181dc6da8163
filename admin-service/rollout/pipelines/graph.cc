#include "admin-service/rollout/pipelines/graph.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_join.h"

#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

using StagesById = std::map<std::string, const StageLinks*>;

// Adds to `path` until it runs into itself, and then returns true.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than a pipeline has stages.
bool FindCycle(const StagesById& stages, const std::string& id, std::vector<std::string>& path,
               std::set<std::string>& cleared) {
  if (cleared.contains(id)) return false;
  const auto earlier = std::ranges::find(path, id);
  const bool closes = earlier != path.end();
  if (closes) path.erase(path.begin(), earlier);
  path.push_back(id);
  if (closes) return true;
  for (const std::string& requisite : stages.at(id)->requisites) {
    if (FindCycle(stages, requisite, path, cleared)) return true;
  }
  path.pop_back();
  cleared.insert(id);
  return false;
}

}  // namespace

absl::Status LinkStages(std::vector<StageLinks>& stages) {
  const auto is_bare = [](const StageLinks& s) { return s.ref_id.empty() && s.requisites.empty(); };
  if (std::ranges::all_of(stages, is_bare)) {
    for (size_t i = 0; i < stages.size(); ++i) {
      stages[i].ref_id = absl::StrCat(i + 1);
      if (i > 0) stages[i].requisites = {stages[i - 1].ref_id};
    }
  }
  StagesById by_id;
  for (const StageLinks& stage : stages) {
    if (stage.ref_id.empty()) {
      return Error(reasons::kInvalidPipeline, "stage ", by_id.size() + 1,
                   " has no refId; give every stage one, or none so that they run in order");
    }
    if (!by_id.emplace(stage.ref_id, &stage).second) {
      return Error(reasons::kInvalidPipeline, "two stages have the refId ", Quote(stage.ref_id));
    }
  }
  for (const StageLinks& stage : stages) {
    for (const std::string& requisite : stage.requisites) {
      if (by_id.contains(requisite)) continue;
      return Error(reasons::kInvalidPipeline, "stage ", Quote(stage.ref_id), " waits for ",
                   Quote(requisite), ", but no stage has that refId");
    }
  }
  std::set<std::string> cleared;
  for (const StageLinks& stage : stages) {
    if (std::vector<std::string> path; FindCycle(by_id, stage.ref_id, path, cleared)) {
      const auto quote = [](std::string* out, const std::string& id) { out->append(Quote(id)); };
      return Error(reasons::kInvalidPipeline,
                   "the stages form a cycle: ", absl::StrJoin(path, " waits for ", quote));
    }
  }
  return absl::OkStatus();
}

std::set<std::string> StagesBefore(const std::vector<StageLinks>& stages, const std::string& id) {
  std::set<std::string> before;
  for (std::vector<std::string> unvisited{id}; !unvisited.empty();) {
    const StageLinks& stage = *std::ranges::find(stages, unvisited.back(), &StageLinks::ref_id);
    unvisited.pop_back();
    for (const std::string& requisite : stage.requisites) {
      if (before.insert(requisite).second) unvisited.push_back(requisite);
    }
  }
  return before;
}

}  // namespace serin::admin
