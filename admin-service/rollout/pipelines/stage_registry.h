#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/rollout/pipelines/field_reader.h"
#include "admin-service/rollout/pipelines/stage.h"

namespace serin::admin {

// A `type` that pipelines can name, and how to make a stage of it from its fields.
struct StageKind {
  std::string type;
  // Other names that work wherever the type does.
  std::vector<std::string> aliases;
  std::function<std::unique_ptr<Stage>(FieldReader&)> make;
  // Set for the one kind that watches a rollout whose pipeline has no gate.
  std::function<std::unique_ptr<Stage>()> make_default_gate;
};

// Finds a kind of stage by name. Names are exact, letter case included.
class StageRegistry {
 public:
  // Fails, naming both kinds, if any name is taken twice.
  static absl::StatusOr<StageRegistry> Of(std::vector<StageKind> kinds);

  // By `type`, and only if that misses by `alias`. INVALID_PIPELINE lists the known types.
  absl::StatusOr<const StageKind*> Find(const std::string& type, const std::string& alias) const;

  // Null if no kind makes one.
  std::unique_ptr<Stage> MakeDefaultGate() const;

 private:
  std::vector<StageKind> kinds_;
  std::map<std::string, size_t> by_name_;
};

}  // namespace serin::admin
