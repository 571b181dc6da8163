#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/model/files/file_keys.h"

// What the programs that read a file will make of it.
namespace serin {

// Why Apollo's Java client cannot load a YAML file, and so has no keys from it. One example of each
// kind of cause, by the kind.
std::map<std::string, std::string> WhyJavaCannotLoad(const Outline& outline);

// Warnings about what in `after` readers take for something else than it seems. Leaves out the keys
// that are the same in `before`, and quotes no secret.
std::vector<std::string> WarnOfMisreadings(const FileKeys& before, const FileKeys& after);

}  // namespace serin
