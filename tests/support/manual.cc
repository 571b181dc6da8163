#include "tests/support/manual.h"

#include <fstream>
#include <regex>
#include <stdexcept>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace serin::test {

std::vector<std::string> CodeIn(const std::string& page, const std::string& language,
                                const std::string& heading) {
  std::ifstream file(SERIN_SOURCE_DIR "/" + page);
  std::vector<std::string> code;
  std::string section;
  std::string subsection;
  bool inside = false;
  for (std::string line; std::getline(file, line);) {
    if (absl::StartsWith(line, "```")) {
      inside = line == "```" + language;
    } else if (!inside && absl::StartsWith(line, "## ")) {
      section = line.substr(3);
      subsection.clear();
    } else if (!inside && absl::StartsWith(line, "### ")) {
      subsection = line.substr(4);
    } else if (inside && (heading.empty() || heading == section || heading == subsection)) {
      code.push_back(line);
    }
  }
  if (code.empty()) throw std::runtime_error(page + " has no " + language + " code " + heading);
  return code;
}

std::string ScriptThatChecks(const std::vector<std::string>& lines) {
  const std::regex claim(R"((.*\S) +# => (.*))");
  std::string script = "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n";
  int claims = 0;
  for (const std::string& line : lines) {
    if (std::smatch parts; std::regex_match(line, parts, claim)) {
      absl::StrAppend(&script, "output=$(", parts.str(1), ")\necho \"$output\"\ngrep -qFw -- '",
                      parts.str(2), "' <<<\"$output\"\n");
      ++claims;
    } else {
      absl::StrAppend(&script, line, "\n");
    }
  }
  if (claims == 0) throw std::runtime_error("the example claims nothing:\n" + script);
  return script;
}

}  // namespace serin::test
