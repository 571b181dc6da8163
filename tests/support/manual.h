#pragma once

#include <string>
#include <vector>

// Takes examples out of the docs, to be run as they are written.
namespace serin::test {

// The lines of the `language` code blocks in a page, or only of those under `heading`. Throws
// if there are none.
std::vector<std::string> CodeIn(const std::string& page, const std::string& language,
                                const std::string& heading = "");

// A script in which a command that ends in "# => TEXT" must print TEXT, as whole words. Throws if
// none does.
std::string ScriptThatChecks(const std::vector<std::string>& lines);

}  // namespace serin::test
