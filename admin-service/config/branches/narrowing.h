#pragma once

#include "serin/v1/branches.pb.h"

namespace serin::admin {

// Whether every client that the valid rules `next` pick is sure to be picked by `before`. A range
// counts only if a single earlier one contains it.
bool PicksNoMore(const google::protobuf::RepeatedPtrField<v1::Rule>& next,
                 const google::protobuf::RepeatedPtrField<v1::Rule>& before);

}  // namespace serin::admin
