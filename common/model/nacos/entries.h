#pragma once

#include <string>

#include "absl/strings/str_cat.h"

#include "common/model/nacos/names.h"
#include "serin/internal/v1/nacos.pb.h"

// The keys of the change log's group `nacos`. Names have no control characters, so a tab parts
// them.
namespace serin::nacos {

inline std::string KeyOfUser(absl::string_view user) { return absl::StrCat("user\t", user); }
inline std::string KeyOfTenant(absl::string_view tenant) {
  return absl::StrCat("tenant\t", tenant);
}
inline std::string KeyOfGroup(absl::string_view group) { return absl::StrCat("group\t", group); }
inline std::string KeyOfConfig(const ConfigName& name) {
  return absl::StrCat("config\t", name.tenant, "\t", name.group, "\t", name.data_id);
}

// For the source of a binding that CheckedBinding has passed.
inline std::string KeyOfSource(const v1::NacosName& source) {
  if (!source.data_id().empty())
    return KeyOfConfig({source.tenant(), source.group(), source.data_id()});
  return source.group().empty() ? KeyOfTenant(source.tenant()) : KeyOfGroup(source.group());
}

}  // namespace serin::nacos
