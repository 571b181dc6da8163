#pragma once

#include "client/cli/framework/invocation.h"
#include "common/model/resource_name.h"
#include "serin/v1/drafts.pb.h"

// What a command says once it has changed a draft.
namespace serin::cli {

void ReportDraftUpdate(const v1::DraftUpdate& update, bool dry_run, Invocation& run);
void SuggestPublishing(const ResourceName& target, const v1::DraftUpdate& update, Invocation& run);

}  // namespace serin::cli
