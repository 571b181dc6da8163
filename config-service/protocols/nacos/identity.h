#pragma once

#include <string>

#include "common/model/registry/instance.h"

namespace serin::config::nacos_api {

// An instance's identity is in its metadata, since Nacos's clients can send nothing else. Empty if
// it gives none.
inline std::string IdentityIn(const registry::Metadata& metadata) {
  const auto found = metadata.find("serin.identity");
  return found == metadata.end() ? "" : found->second;
}

}  // namespace serin::config::nacos_api
