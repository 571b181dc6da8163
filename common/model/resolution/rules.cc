#include "common/model/resolution/rules.h"

#include <cmath>

#include "absl/strings/str_join.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin {
namespace {

// Percentages count in hundredths.
constexpr int kAllClients = 100 * 100;

absl::StatusOr<int> HundredthsOf(double percent) {
  const double hundredths = std::round(percent * 100);
  const bool valid =
      hundredths >= 0 && hundredths <= kAllClients && std::abs((percent * 100) - hundredths) < 1e-6;
  if (!valid) {
    return Error(reasons::kInvalidField, "the percentage is ", percent,
                 ", but must be from 0 to 100 in steps of 0.01");
  }
  return static_cast<int>(hundredths);
}

absl::Status AddTerms(absl::string_view what,
                      const google::protobuf::RepeatedPtrField<std::string>& terms,
                      absl::flat_hash_set<std::string>& set) {
  for (const std::string& term : terms) {
    if (term.empty()) return Error(reasons::kInvalidField, what, " in a rule is empty");
    RETURN_IF_ERROR(limits::CheckLength(what, term, limits::kTermBytes));
    set.insert(term);
  }
  return absl::OkStatus();
}

std::string DescribeRule(const v1::Rule& rule) {
  std::vector<std::string> terms;
  const auto add = [&terms](absl::string_view noun, const auto& values) {
    for (const std::string& value : values) {
      terms.push_back(absl::StrCat(noun, " ", Quote(value, value.size())));
    }
  };
  add("client id", rule.client_ids());
  add("label", rule.labels());
  add("ip", rule.ips());
  if (rule.percent() > 0 || terms.empty()) terms.push_back(absl::StrCat(rule.percent(), "%"));
  if (rule.percent() > 0 && !rule.except().empty()) {
    absl::StrAppend(&terms.back(), " except ",
                    QuoteSome({rule.except().begin(), rule.except().end()}));
  }
  return absl::StrCat(rule.app().empty() ? "" : "in app " + rule.app() + ": ",
                      absl::StrJoin(terms, " or "));
}

}  // namespace

std::string Match::Describe() const {
  switch (by) {
    case By::kClientId:
      return "client id " + Quote(term);
    case By::kLabel:
      return "label " + Quote(term);
    case By::kAddress:
      return absl::StrCat("address ", term);
    case By::kPercentage:
      return absl::StrCat(term, "% of clients");
    case By::kNothing:
      break;
  }
  return "";
}

absl::StatusOr<Rules::Rule> Rules::Rule::From(const v1::Rule& rule) {
  Rule compiled{.percent_text = absl::StrCat(rule.percent())};
  if (!rule.app().empty()) {
    ASSIGN_OR_RETURN(compiled.app, Id::Parse(IdKind::kApp, rule.app()));
  }
  RETURN_IF_ERROR(AddTerms("a client id", rule.client_ids(), compiled.client_ids));
  RETURN_IF_ERROR(AddTerms("a label", rule.labels(), compiled.labels));
  RETURN_IF_ERROR(AddTerms("an exception", rule.except(), compiled.except));
  for (const std::string& text : rule.ips()) {
    RETURN_IF_ERROR(limits::CheckLength("an address", text, limits::kTermBytes));
    ASSIGN_OR_RETURN(const IpRange range, IpRange::Parse(text));
    compiled.ranges[range.bits].emplace(range.base, text);
  }
  ASSIGN_OR_RETURN(compiled.hundredths, HundredthsOf(rule.percent()));
  return compiled;
}

absl::StatusOr<Rules> Rules::Compile(const google::protobuf::RepeatedPtrField<v1::Rule>& rules,
                                     std::string salt) {
  RETURN_IF_ERROR(limits::CheckCount("rules", rules.size(), limits::kRulesPerBranch));
  size_t terms = 0;
  for (const v1::Rule& rule : rules) {
    terms += rule.client_ids_size() + rule.labels_size() + rule.ips_size() + rule.except_size();
  }
  RETURN_IF_ERROR(limits::CheckCount("client ids, labels and addresses in a branch's rules", terms,
                                     limits::kRuleTermsPerBranch));
  Rules compiled;
  compiled.salt_ = std::move(salt);
  for (const v1::Rule& rule : rules) {
    ASSIGN_OR_RETURN(compiled.rules_.emplace_back(), Rule::From(rule));
  }
  return compiled;
}

Rules Rules::Everyone() {
  Rules everyone;
  everyone.rules_.push_back({.hundredths = kAllClients, .percent_text = "100"});
  return everyone;
}

Match Rules::Rule::PickByName(const Client& client) const {
  if (const auto id = client_ids.find(client.id); id != client_ids.end()) {
    return {Match::By::kClientId, *id};
  }
  for (const std::string& carried : client.labels) {
    if (const auto label = labels.find(carried); label != labels.end()) {
      return {Match::By::kLabel, *label};
    }
  }
  if (!client.ip) return {};
  for (const auto& [bits, bases] : ranges) {
    if (const auto range = bases.find(client.ip->Masked(bits)); range != bases.end()) {
      return {Match::By::kAddress, range->second};
    }
  }
  return {};
}

// Changing this function would move clients on and off every running branch.
int Rules::PlaceOf(absl::string_view salt, absl::string_view name) {
  return static_cast<int>(crypto::SaltedHash(salt, name) % kAllClients);
}

bool Rules::InShare(const Client& client, const Rule& rule) const {
  if (rule.hundredths == 0) return false;
  if (rule.hundredths == kAllClients && rule.except.empty()) return true;
  const auto in_share = [&](absl::string_view name) {
    return PlaceOf(salt_, name) < rule.hundredths && !rule.except.contains(name);
  };
  if (!client.id.empty()) return in_share(client.id);
  return client.ip && in_share(client.ip->str());
}

Match Rules::Pick(const Client& client) const {
  Match by_percentage;
  for (const Rule& rule : rules_) {
    if (!rule.app.empty() && rule.app != client.app) continue;
    if (const Match named = rule.PickByName(client); named.rank() > 0) return named;
    if (by_percentage.rank() == 0 && InShare(client, rule)) {
      by_percentage = {Match::By::kPercentage, rule.percent_text};
    }
  }
  return by_percentage;
}

std::string DescribeRules(const google::protobuf::RepeatedPtrField<v1::Rule>& rules) {
  if (rules.empty()) return "none";
  return absl::StrJoin(
      rules, "; ", [](std::string* text, const v1::Rule& rule) { *text += DescribeRule(rule); });
}

}  // namespace serin
