#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/formats/profiles.h"
#include "common/model/id.h"
#include "common/net/http/message.h"
#include "config-service/core/delivery/requester.h"

namespace serin::config::spring {

// Each name is tried with each profile, so these bound the look-ups of a request.
inline constexpr size_t kMostNames = 16;
inline constexpr size_t kMostProfiles = 64;

inline constexpr const char* kMediaTypeV2 = "application/vnd.spring-cloud.config-server.v2+json";

// What a request asks for.
struct Question {
  enum class Form : uint8_t { kEnvironment, kEnvironmentV2, kProperties, kYaml, kJson, kFile };

  // `request` has a path that starts with /spring.
  static absl::StatusOr<Question> Of(const http::Request& request);

  bool asks_for_environment() const {
    return form == Form::kEnvironment || form == Form::kEnvironmentV2;
  }

  Form form = Form::kEnvironment;
  Requester requester;
  // The client's app and those that it shares files of. A later one takes precedence.
  std::vector<Id> names;
  Profiles profiles;
  // Whether the label gave the client its cluster.
  bool has_cluster_label = false;
  bool resolves_placeholders = true;
  // For kFile.
  std::string file;
  // An environment repeats these.
  std::string name_as_sent;
  std::string label_as_sent;
};

}  // namespace serin::config::spring
