#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "config-service/core/delivery/nacos_listens.h"

// The formats of a long poll for configs, and of its answer.
namespace serin::config::nacos_api {

// Reads records of `dataId 0x02 group 0x02 md5 [0x02 tenant] 0x01`.
absl::StatusOr<std::vector<NacosListens::Entry>> ParseListeningConfigs(absl::string_view text);

// The same records without the MD5, percent-encoded.
std::string EncodeChangedConfigs(const std::vector<nacos::ConfigName>& names);

}  // namespace serin::config::nacos_api
