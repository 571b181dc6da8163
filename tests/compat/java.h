#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/program.h"

namespace serin::test {

// The command that runs a source file of this folder, with the libraries in pom.xml.
Arguments JavaCommand(const std::string& source, const Arguments& properties = {});

// The command that runs what `build_java_program tests/compat/FOLDER` has built. Each property is
// NAME=VALUE.
std::vector<std::string> JavaProgram(const std::string& folder, const std::string& main_class,
                                     const std::vector<std::string>& properties);

// A text's keys and values, or nothing if it is refused.
using Reading = std::optional<std::map<std::string, std::string>>;

// `reader` is ReadProperties.java or ReadYaml.java.
std::vector<Reading> ReadWithJava(const std::string& reader, const std::vector<std::string>& texts);

}  // namespace serin::test
