#include "admin-service/nacos/describe.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

#include "common/base/quote.h"
#include "common/model/nacos/names.h"

namespace serin::admin {

std::string DescribeSource(const v1::NacosName& source) {
  if (!source.data_id().empty()) {
    return "Nacos's config " +
           nacos::ConfigName{source.tenant(), source.group(), source.data_id()}.Describe();
  }
  return source.group().empty() ? "Nacos's tenant " + Quote(source.tenant())
                                : "Nacos's group " + Quote(source.group());
}

std::string DescribeTarget(const v1::NacosBinding& binding) {
  if (binding.app().empty()) return "cluster " + binding.cluster();
  if (binding.cluster().empty()) return "app " + binding.app();
  return absl::StrCat("namespace ", binding.namespace_(), " of app ", binding.app(), " in cluster ",
                      binding.cluster());
}

std::string DescribePermissions(const v1::NacosUser& user) {
  std::string lines;
  for (const v1::NacosUser::Permission& permission : user.permissions()) {
    const std::string resource = absl::Utf8SafeCEscape(permission.resource());
    if (permission.read()) absl::StrAppend(&lines, "read ", resource, "\n");
    if (permission.write()) absl::StrAppend(&lines, "write ", resource, "\n");
  }
  return lines;
}

}  // namespace serin::admin
