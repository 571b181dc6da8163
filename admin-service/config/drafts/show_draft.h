#pragma once

#include "admin-service/core/context.h"
#include "serin/v1/drafts.pb.h"

namespace serin::admin {

absl::StatusOr<v1::Draft> GetDraft(Read& read, const v1::GetDraftRequest& request);

}  // namespace serin::admin
