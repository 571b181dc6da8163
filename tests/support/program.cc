#include "tests/support/program.h"

#include <optional>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "client/stack/postgres.h"
#include "common/base/files.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::test {

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit code " << outcome.exit_code << "\nstandard output:\n"
                << outcome.out << "\nstandard error:\n"
                << outcome.err;
}

Program::Program(Arguments arguments, const RunOptions& options)
    : name_(arguments.at(0)),
      out_(Must(files::MemoryFile())),
      err_(Must(files::MemoryFile())),
      process_(Must(Process::Start({.arguments = std::move(arguments),
                                    .environment = options.environment,
                                    .working_directory = options.directory},
                                   Must(files::MemoryFile(options.input)), out_, err_))) {}

std::string Program::out() const { return Must(files::ReadFile(out_)); }

std::string Program::err() const { return Must(files::ReadFile(err_)); }

void Program::WaitForOutput(const std::string& text) {
  const auto written = [&] {
    return absl::StrContains(out(), text) || absl::StrContains(err(), text);
  };
  if (Eventually([&] { return written() || !IsRunning(); }) && written()) return;
  throw std::runtime_error(
      absl::StrCat(name_, " did not write \"", text, "\", but:\n", out(), err()));
}

Outcome Program::Wait(absl::Duration patience) {
  const std::optional<int> exit_code = process_.WaitForExit(2 * patience);
  if (!exit_code) throw std::runtime_error(absl::StrCat(name_, " did not end:\n", out(), err()));
  return {.exit_code = *exit_code, .out = out(), .err = err()};
}

Outcome RunProgram(Arguments arguments, const RunOptions& options) {
  return Program(std::move(arguments), options).Wait();
}

std::string BuiltProgram(const std::string& name) { return Must(files::ProgramDirectory()) / name; }

std::string PostgresProgram(const std::string& name) {
  return Must(stack::FindPostgresPrograms()) / name;
}

std::string SourceFile(const std::string& relative) { return SERIN_SOURCE_DIR "/" + relative; }

std::string MustRun(const Arguments& arguments, const stack::Variables& environment) {
  const Outcome outcome = RunProgram(arguments, {.environment = environment});
  if (outcome.exit_code == 0) return outcome.out;
  std::ostringstream text;
  text << arguments.front() << " failed: " << outcome;
  throw std::runtime_error(text.str());
}

}  // namespace serin::test
