#include "tests/compat/java.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"

#include "common/base/to_vector.h"

namespace serin::test {
namespace {

Reading ParseJavasAnswer(absl::string_view line) {
  if (line == "refused") return std::nullopt;
  Reading::value_type values;
  for (const absl::string_view pair : absl::StrSplit(line, ' ', absl::SkipEmpty())) {
    const std::pair<absl::string_view, absl::string_view> hex = absl::StrSplit(pair, '=');
    values[absl::HexStringToBytes(hex.first)] = absl::HexStringToBytes(hex.second);
  }
  return values;
}

Arguments Jvm(const std::string& installed, const std::string& class_path,
              const Arguments& properties) {
  if (!std::filesystem::exists(installed))
    throw std::runtime_error(installed + " is missing; tests/run.sh installs it");
  // These programs end too soon to gain from the optimizing compiler or a parallel collector.
  Arguments command{
      "java",    "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto", "--class-path",
      class_path};
  for (const std::string& property : properties) command.push_back("-D" + property);
  return command;
}

}  // namespace

Arguments JavaCommand(const std::string& source, const Arguments& properties) {
  Arguments command = Jvm(SERIN_JARS_DIR, SERIN_JARS_DIR "/*", properties);
  command.push_back(SERIN_COMPAT_DIR "/" + source);
  return command;
}

std::vector<std::string> JavaProgram(const std::string& folder, const std::string& main_class,
                                     const std::vector<std::string>& properties) {
  const std::string jars = SERIN_JARS_DIR "/" + folder;
  const std::string classes = jars + "/classes";
  Arguments command = Jvm(classes, absl::StrCat(classes, ":", jars, "/*"), properties);
  command.push_back(main_class);
  return command;
}

std::vector<Reading> ReadWithJava(const std::string& reader,
                                  const std::vector<std::string>& texts) {
  const std::string path = absl::StrCat(testing::TempDir(), "serin-texts-", getpid());
  std::ofstream file(path);
  for (const std::string& text : texts) file << absl::BytesToHexString(text) << '\n';
  file.close();
  Arguments command = JavaCommand(reader);
  command.push_back(path);
  std::vector<std::string> lines = absl::StrSplit(MustRun(command), '\n');
  std::filesystem::remove(path);
  lines.pop_back();
  return ToVector(lines, ParseJavasAnswer);
}

}  // namespace serin::test
