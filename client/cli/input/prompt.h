#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// Questions go to standard error, and answers come from standard input.
namespace serin::cli {

// Whether a person is there to see a question and answer it.
bool CanPrompt();

// Anything but "y" or "yes" is a no.
bool PromptYesOrNo(absl::string_view question);

// Reads a line that the terminal does not show or, from a pipe or file, everything. Drops white
// space around it.
absl::StatusOr<std::string> PromptForSecret(absl::string_view label);

}  // namespace serin::cli
