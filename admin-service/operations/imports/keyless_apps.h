#pragma once

#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/operations/imports/import.h"

// Opens the apps that the source serves without an access key. An app is opened at most once each
// time it becomes keyless at the source, and never if its own setting in Serin closes it.
namespace serin::admin::imports {

struct KeylessApp {
  ResourceName name;
  bool was_closed_by_name = false;
};

// The request's `open_apps` that no earlier import has dealt with. Call it before access keys are
// imported, since importing the loss of a key also closes the app by its own setting.
absl::StatusOr<std::vector<KeylessApp>> FindNewlyKeyless(Import& import);

// Call it after access keys have been imported.
absl::Status OpenUnlessClosedHere(Import& import, const KeylessApp& app);

// Records that the source enforces a key for the app `name`, in its environment.
absl::Status NoteKeyIsEnforced(Import& import, const ResourceName& name);

}  // namespace serin::admin::imports
