#pragma once

#include <sys/types.h>

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "client/stack/env_file.h"
#include "common/base/descriptor.h"
#include "common/base/process/process.h"
#include "tests/support/waiting.h"

namespace serin::test {

using Arguments = std::vector<std::string>;

struct RunOptions {
  // Its standard input, which is not a terminal.
  std::string input;
  // Laid over the test's own variables, of which it inherits no SERIN_* or PG* one.
  stack::Variables environment;
  std::filesystem::path directory;
};

struct Outcome {
  // 128 + N for death by signal N.
  int exit_code = 0;
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A program running in the background. It is killed when this object or the starting thread ends.
// A wait that runs out of patience ends the test as a failure.
class Program {
 public:
  explicit Program(Arguments arguments, const RunOptions& options = {});

  pid_t id() const { return process_.id(); }
  bool IsRunning() { return !process_.ExitCode(); }
  void Signal(int signal) { process_.Signal(signal); }

  // What it has written so far.
  std::string out() const;
  std::string err() const;

  // Waits until `text` is on its standard output or standard error.
  void WaitForOutput(const std::string& text);
  Outcome Wait(absl::Duration patience = kPatience);

 private:
  std::string name_;
  files::Descriptor out_;
  files::Descriptor err_;
  Process process_;
};

// RunProgram({"curl", "--silent", url}).out
Outcome RunProgram(Arguments arguments, const RunOptions& options = {});

// The paths of one of Serin's programs, such as "serin", and of PostgreSQL's, such as "pg_dump".
std::string BuiltProgram(const std::string& name);
std::string PostgresProgram(const std::string& name);

// The path of a file in the repository.
std::string SourceFile(const std::string& relative);

// What a program printed. A failure ends the test.
std::string MustRun(const Arguments& arguments, const stack::Variables& environment = {});

}  // namespace serin::test
