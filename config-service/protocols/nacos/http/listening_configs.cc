#include "config-service/protocols/nacos/http/listening_configs.h"

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/limits.h"

namespace serin::config::nacos_api {

absl::StatusOr<std::vector<NacosListens::Entry>> ParseListeningConfigs(absl::string_view text) {
  std::vector<NacosListens::Entry> entries;
  for (const absl::string_view record : absl::StrSplit(text, '\1', absl::SkipWhitespace())) {
    RETURN_IF_ERROR(limits::CheckCount("configs that a client listens for", entries.size() + 1,
                                       limits::kListensPerNacosConnection));
    const std::vector<std::string> fields = absl::StrSplit(record, absl::MaxSplits('\2', 4));
    if (fields.size() != 3 && fields.size() != 4) {
      return Error(reasons::kInvalidField, "each record of Listening-Configs must have a dataId, ",
                   "a group, an MD5 and perhaps a tenant");
    }
    entries.push_back({{fields.size() == 4 ? fields[3] : "", fields[1], fields[0]}, fields[2]});
  }
  if (entries.empty())
    return Error(reasons::kInvalidField, "Param 'Listening-Configs' is required.");
  return entries;
}

std::string EncodeChangedConfigs(const std::vector<nacos::ConfigName>& names) {
  std::string text;
  for (const auto& [tenant, group, data_id] : names)
    absl::StrAppend(&text, data_id, "\2", group, tenant.empty() ? "" : "\2", tenant, "\1");
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

}  // namespace serin::config::nacos_api
