#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "nlohmann/json.hpp"

#include "client/cli/framework/invocation.h"

// What --verify shares between the systems that it compares Serin with.
namespace serin::cli {

// Reserved for documentation, so no rule names it.
inline constexpr const char* kNobodysAddress = "192.0.2.1";

// Unset if nothing is served. A secret has no value.
using ServedValues = std::optional<std::map<std::string, std::optional<std::string>>>;

// They name keys and never values, which may be secrets. `system` is whose `theirs` are.
std::vector<std::string> Differences(absl::string_view system, const ServedValues& theirs,
                                     const ServedValues& ours);

// Lists the differences as they are found.
class Comparison {
 public:
  explicit Comparison(Invocation& run) : run_(run) {}

  // Once for each answer that was compared.
  void Add(const std::string& client, const std::vector<std::string>& differences);
  // Fails if there were any, or if nothing was compared.
  absl::Status Finish();

 private:
  Invocation& run_;
  nlohmann::json found_ = nlohmann::json::array();
  int compared_ = 0;
};

}  // namespace serin::cli
