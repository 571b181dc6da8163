#pragma once

#include <functional>
#include <string>

#include "absl/status/status.h"

#include "config-service/protocols/nacos/backend.h"

// A client's publishes and removals. Each is one call at the portal, made as the client.
namespace serin::config::nacos_api {

struct ConfigWrite {
  nacos::ConfigName name;
  // Unset for a removal.
  std::optional<std::string> content;
  std::string cas_md5;
  // Whether it is for a gray version, by addresses or by a tag.
  bool is_gray = false;
  bool has_data_key = false;
};

// Calls `done` once, perhaps before returning. OK means that this replica serves the change.
void WriteConfig(Backend& backend, const Credentials& credentials, ConfigWrite write,
                 const std::function<void(const absl::Status&)>& done);

}  // namespace serin::config::nacos_api
