#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

#include "common/model/formats/diagnostics.h"

// The parts of CheckSyntax. Each takes text that is within a namespace's size, is not blank, and
// has no NUL or byte order mark.
namespace serin {

absl::Status CheckYaml(absl::string_view text);
absl::Status CheckJson(absl::string_view text, Warnings& warnings);
absl::Status CheckXml(absl::string_view text, Warnings& warnings);

}  // namespace serin
