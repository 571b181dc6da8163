#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "nlohmann/json.hpp"

#include "common/model/id.h"
#include "serin/v1/branches.pb.h"

// Gray rules, as lists of {clientAppId, clientIpList, clientLabelList}.
namespace serin::apollo {

using Rules = google::protobuf::RepeatedPtrField<v1::Rule>;

struct ReadRules {
  Rules rules;
  // What was listed as an address and is none. A range picks nobody in Apollo, and would pick many
  // here.
  std::vector<std::string> dropped;
};

// `*` in either list becomes 100%. An item with no app picks nobody, and is left out.
absl::StatusOr<ReadRules> RulesIn(const nlohmann::json& items);

// Apollo has no word for client ids and other percentages. A rule with no app is shown with `own`.
nlohmann::json RuleItemsOf(const Rules& rules, const Id& own);

}  // namespace serin::apollo
