#pragma once

#include <optional>

#include "common/model/api/methods.h"
#include "serin/v1/changes.pb.h"
#include "serin/v1/requests.pb.h"

// The calls that may need approval or meet a freeze, which a change request can carry.
namespace serin::rpc {

// Unset for any other call.
std::optional<v1::Action> AsAction(const Message& request);

// Empty for any other call.
const v1::ChangeOptions& ChangeOptionsOf(const Message& request);
// `request` must be such a call.
v1::ChangeOptions& MutableChangeOptions(Message& request);

// `request` must be a write.
bool IsDryRun(const Message& request);

}  // namespace serin::rpc
