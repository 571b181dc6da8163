#pragma once

#include "serin/v1/branches.pb.h"

namespace serin::admin {

// Whether `before` is sure to pick every client that the valid rules `next` pick. An IP range
// counts as covered only if a single range of `before` contains it.
bool PicksNoMore(const google::protobuf::RepeatedPtrField<v1::Rule>& next,
                 const google::protobuf::RepeatedPtrField<v1::Rule>& before);

}  // namespace serin::admin
