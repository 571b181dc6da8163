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
  // Entries of clientIpList that are not single addresses. A range matches no client in Apollo, and
  // would match many here.
  std::vector<std::string> dropped;
};

// `*` in either list becomes 100%. An item with no app matches no client, and is left out.
absl::StatusOr<ReadRules> RulesIn(const nlohmann::json& items);

// Leaves out client ids and percentages below 100, which Apollo cannot express. A rule with no app
// is shown with the app `own`.
nlohmann::json RuleItemsOf(const Rules& rules, const Id& own);

}  // namespace serin::apollo
