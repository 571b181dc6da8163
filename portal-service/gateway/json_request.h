#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "common/model/api/methods.h"

namespace serin::portal {

// Turns Protobuf's JSON form of `type` into its binary one. Refuses what Protobuf's own parser
// would guess at: "yes" for true, a field given twice, an unknown enum number. Empty text is the
// empty message.
absl::StatusOr<std::string> SerializeJsonRequest(const google::protobuf::Descriptor& type,
                                                 const std::string& json);

}  // namespace serin::portal
