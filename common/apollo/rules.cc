#include "common/apollo/rules.h"

#include "common/apollo/json.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/resolution/ip_address.h"

namespace serin::apollo {
namespace {

constexpr const char* kEveryClient = "*";

}  // namespace

absl::StatusOr<ReadRules> RulesIn(const nlohmann::json& items) {
  if (!items.is_array() && !items.is_null())
    return Error(reasons::kInvalidField, "the rules must be a list");
  ReadRules read;
  for (const nlohmann::json& item : items) {
    ObjectReader fields(item);
    v1::Rule rule;
    rule.set_app(fields.Text("clientAppId"));
    for (const auto& [list, terms] : {std::pair("clientIpList", rule.mutable_ips()),
                                      std::pair("clientLabelList", rule.mutable_labels())}) {
      for (std::string& term : fields.Texts(list)) {
        if (term == kEveryClient) {
          rule.set_percent(100);
        } else if (terms == &rule.ips() && !IpAddress::Parse(term).ok()) {
          read.dropped.push_back(std::move(term));
        } else if (!term.empty()) {
          terms->Add(std::move(term));
        }
      }
    }
    RETURN_IF_ERROR(fields.status());
    if (!rule.app().empty()) *read.rules.Add() = std::move(rule);
  }
  return read;
}

nlohmann::json RuleItemsOf(const Rules& rules, const Id& own) {
  nlohmann::json items = nlohmann::json::array();
  for (const v1::Rule& rule : rules) {
    std::vector<std::string> ips(rule.ips().begin(), rule.ips().end());
    if (rule.percent() == 100) ips.emplace_back(kEveryClient);
    items.push_back({{"clientAppId", rule.app().empty() ? own.str() : rule.app()},
                     {"clientIpList", ips},
                     {"clientLabelList", std::vector(rule.labels().begin(), rule.labels().end())}});
  }
  return items;
}

}  // namespace serin::apollo
