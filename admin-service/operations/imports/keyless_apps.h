#pragma once

#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/operations/imports/import.h"

// Lets in the clients that the source serves without an access key. An app is opened at most once
// for each time that it comes to be so there, and never if it was closed here by name.
namespace serin::admin::imports {

struct KeylessApp {
  ResourceName name;
  bool was_closed_by_name = false;
};

// The request's `open_apps` that no earlier import has dealt with. Call it before the access keys
// are brought, since the loss of a key at the source closes an app by name too.
absl::StatusOr<std::vector<KeylessApp>> FindNewlyKeyless(Import& import);

// Call it after the access keys have been brought.
absl::Status OpenUnlessClosedHere(Import& import, const KeylessApp& app);

// Records that the source enforces a key for the app `name`, in its environment.
absl::Status NoteKeyIsEnforced(Import& import, const ResourceName& name);

}  // namespace serin::admin::imports
