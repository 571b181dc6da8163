#pragma once

#include <string>

#include "absl/strings/match.h"

#include "tests/e2e/core/cli_test.h"
#include "tests/support/replica.h"

namespace serin::test {

inline std::string LogOf(const stack::Server& server) {
  return files::ReadFile(server.log()).value_or("");
}

inline void WaitForLog(const stack::Server& server, const std::string& text) {
  WaitUntil(server.name() + " logs " + text,
            [&] { return absl::StrContains(LogOf(server), text); });
}

// The value of a series, such as `serin_watchers{kind="poll"}`, or -1 if there is none.
inline double Metric(const stack::Server& server, const std::string& series) {
  const std::string text = HttpGet(server, "/metrics").body;
  const size_t line = text.find("\n" + series + " ");
  return line == std::string::npos ? -1 : std::stod(text.substr(line + series.size() + 2));
}

class ProductionTest : public CommandLineTest<PrivateStackTest> {
 protected:
  static void RestartWith(stack::Server& server, const Arguments& flags) {
    server.Stop();
    Arguments& arguments = server.command().arguments;
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    Start(server);
  }

  // What a service says that is started with more flags, and must refuse them.
  static std::string RefusalOf(stack::Server& server, const Arguments& flags,
                               stack::Variables variables = {}) {
    Arguments arguments = server.command().arguments;
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    variables.insert(server.command().environment.begin(), server.command().environment.end());
    const Outcome outcome = RunProgram(arguments, {.environment = variables});
    EXPECT_EQ(outcome.exit_code, 1) << outcome;
    return outcome.err;
  }
};

}  // namespace serin::test
