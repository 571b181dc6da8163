#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"

#include "common/model/resolution/client.h"
#include "serin/v1/branches.pb.h"

namespace serin {

// Whether, and by what, a branch's rules picked a client.
struct Match {
  enum class By : uint8_t { kNothing, kPercentage, kAddress, kLabel, kClientId };

  // Between branches the higher rank wins: naming a client beats a percentage.
  int rank() const {
    if (by == By::kNothing) return 0;
    return by == By::kPercentage ? 1 : 2;
  }
  // For people: `label "canary"`.
  std::string Describe() const;

  By by = By::kNothing;
  // The id, label, range or percentage, pointing into the Rules.
  absl::string_view term;
};

// A branch's rules, arranged so that matching does not slow down with the number of terms.
class Rules {
 public:
  // The only validator of rules. `salt` decides which clients fall within a percentage.
  static absl::StatusOr<Rules> Compile(const google::protobuf::RepeatedPtrField<v1::Rule>& rules,
                                       std::string salt);
  static Rules Everyone();

  Match Pick(const Client& client) const;

  // A percentage picks the clients whose place, from 0 to 9,999, is below its hundredths. `name` is
  // the client's id or, without one, its address.
  static int PlaceOf(absl::string_view salt, absl::string_view name);

 private:
  struct Rule {
    static absl::StatusOr<Rule> From(const v1::Rule& rule);
    Match PickByName(const Client& client) const;

    Id app;
    absl::flat_hash_set<std::string> client_ids;
    absl::flat_hash_set<std::string> labels;
    // By prefix length and then base address, to the range as it was written.
    absl::flat_hash_map<int, absl::flat_hash_map<IpAddress, std::string>> ranges;
    int hundredths = 0;
    absl::flat_hash_set<std::string> except;
    std::string percent_text;
  };

  bool InShare(const Client& client, const Rule& rule) const;

  std::vector<Rule> rules_;
  std::string salt_;
};

// For people: `label "canary" or 5%; in app shop: 100%`, or "none".
std::string DescribeRules(const google::protobuf::RepeatedPtrField<v1::Rule>& rules);

}  // namespace serin
