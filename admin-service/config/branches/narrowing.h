#pragma once

#include "common/model/id.h"
#include "serin/v1/branches.pb.h"

namespace serin::admin {

// Whether `before` is sure to pick every client that the valid rules `next` pick. An IP range
// counts as covered only if a single range of `before` contains it.
bool PicksNoMore(const google::protobuf::RepeatedPtrField<v1::Rule>& next,
                 const google::protobuf::RepeatedPtrField<v1::Rule>& before);

// Whether the rules pick every client of `app` or, if that is empty, of all apps.
bool PicksEveryone(const google::protobuf::RepeatedPtrField<v1::Rule>& rules, const Id& app);

}  // namespace serin::admin
