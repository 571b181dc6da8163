#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/nacos/names.h"

namespace serin::cli {

// `[[TENANT/]GROUP/]DATAID`, where `*` stands for any text. Without a tenant it is for all, and
// without a group for DEFAULT_GROUP.
class ConfigPattern {
 public:
  static absl::StatusOr<ConfigPattern> Parse(const std::string& text);

  bool Matches(const nacos::ConfigName& name) const;
  const std::string& str() const { return text_; }

 private:
  ConfigPattern(std::string text, nacos::ConfigName parts)
      : text_(std::move(text)), parts_(std::move(parts)) {}

  std::string text_;
  nacos::ConfigName parts_;
};

bool MatchesAny(const std::vector<ConfigPattern>& patterns, const nacos::ConfigName& name);

// What the operator has said of a migration from Nacos.
struct NacosChoices {
  bool Brings(const nacos::ConfigName& name) const {
    return tenants.contains(name.tenant) && !MatchesAny(skipped, name);
  }

  // Also true in a tenant that only Serin has, where all of Nacos is brought.
  bool Covers(const nacos::ConfigName& name) const {
    return (has_all_tenants || tenants.contains(name.tenant)) && !MatchesAny(skipped, name);
  }

  Id env;
  bool has_all_tenants = false;
  // Those to bring, each with its cluster if the operator has named one.
  std::map<std::string, Id> tenants;
  std::map<std::string, Id> apps_of_groups;
  // The first that matches names a config's app.
  std::vector<std::pair<ConfigPattern, Id>> splits;
  bool splits_by_app_name = false;
  // Apps that configs may be split into though they have things of their own.
  std::vector<Id> shared_apps;
  std::vector<ConfigPattern> as_text;
  std::vector<ConfigPattern> skipped;
  // Whether a config that the data lacks is taken for deleted, even without a row that says so.
  bool deletes_missing = false;

  bool had_sign_in = true;
  // Only where there was no sign-in.
  bool opens_publishing = false;
};

}  // namespace serin::cli
