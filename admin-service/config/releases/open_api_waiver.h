// Apollo has no guards that ask "do you mean that?", and its clients cannot send `force`. So its
// Open API skips such guards, unless the app's owner has asked for them. That is narrower than
// `force`, which also overrides a restore, a lock-out by secrets and a rollout under way.
// Guards of live clients still hold for those of other apps, whose owners had no say.
#pragma once

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/context.h"

namespace serin::admin {

// Whether this call skips those guards for the app of `name`.
absl::StatusOr<bool> IsWaivedForOpenApi(const Read& read, const ResourceName& name);

// `guard`, for the calls that do not skip it.
ReleaseGuard WaivedForOpenApi(ReleaseGuard guard);

}  // namespace serin::admin
