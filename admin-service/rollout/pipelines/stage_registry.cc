#include "admin-service/rollout/pipelines/stage_registry.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"

#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin {

absl::StatusOr<StageRegistry> StageRegistry::Of(std::vector<StageKind> kinds) {
  StageRegistry registry;
  registry.kinds_ = std::move(kinds);
  std::ranges::stable_sort(registry.kinds_, {}, &StageKind::type);
  for (size_t i = 0; i < registry.kinds_.size(); ++i) {
    const StageKind& kind = registry.kinds_[i];
    std::vector<std::string> names = kind.aliases;
    names.push_back(kind.type);
    for (const std::string& name : names) {
      const auto [taken, is_new] = registry.by_name_.emplace(name, i);
      if (is_new) continue;
      return absl::InternalError(absl::StrCat("the stage kinds ",
                                              registry.kinds_[taken->second].type, " and ",
                                              kind.type, " both go by the name ", name));
    }
  }
  return registry;
}

absl::StatusOr<const StageKind*> StageRegistry::Find(const std::string& type,
                                                     const std::string& alias) const {
  for (const std::string* name : {&type, &alias}) {
    if (const auto found = by_name_.find(*name); found != by_name_.end()) {
      return &kinds_[found->second];
    }
  }
  const auto spell = [](std::string* out, const StageKind& kind) { out->append(kind.type); };
  return Error(reasons::kInvalidPipeline,
               type.empty() ? "type is missing" : "there is no stage type " + Quote(type),
               alias.empty() ? "" : " or " + Quote(alias), "; the known types are ",
               absl::StrJoin(kinds_, ", ", spell));
}

std::unique_ptr<Stage> StageRegistry::MakeDefaultGate() const {
  for (const StageKind& kind : kinds_) {
    if (kind.make_default_gate) return kind.make_default_gate();
  }
  return nullptr;
}

}  // namespace serin::admin
