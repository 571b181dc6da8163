#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "nlohmann/json.hpp"

#include "tests/support/stack_test.h"

namespace serin::test {

// Runs command lines as a person types them, in Bash. Each test has an app of its own, which both
// the commands and their output call `shop`.
template <typename Base>
class CommandLineTest : public Base {
 protected:
  std::string ForThisApp(const std::string& script) const {
    return absl::StrReplaceAll(script, {{"shop", this->app()}});
  }
  std::string AsShop(const std::string& text) const {
    return absl::StrReplaceAll(text, {{this->app(), "shop"}});
  }

  Outcome Attempt(const std::string& script) const {
    const Outcome outcome = this->Bash(ForThisApp(script));
    return {.exit_code = outcome.exit_code, .out = AsShop(outcome.out), .err = AsShop(outcome.err)};
  }

  // The standard output of a script that must succeed.
  std::string Out(const std::string& script) const { return Expecting(0, script).out; }
  nlohmann::json Json(const std::string& script) const {
    return nlohmann::json::parse(Out(script));
  }
  // The standard error of a script that must succeed.
  std::string Notes(const std::string& script) const { return Expecting(0, script).err; }

  // The standard error of a command that must fail and print no result.
  std::string Refusal(const std::string& script) const {
    Outcome outcome = Expecting(1, script);
    EXPECT_EQ(outcome.out, "") << script;
    return std::move(outcome.err);
  }

  Program InBackground(const std::string& command) const {
    return Program({"bash", "-c", "exec " + ForThisApp(command)}, this->AsUser());
  }

 private:
  Outcome Expecting(int exit_code, const std::string& script) const {
    Outcome outcome = Attempt(script);
    if (outcome.exit_code == exit_code) return outcome;
    throw std::runtime_error(script + "\ngave " + ::testing::PrintToString(outcome));
  }
};

}  // namespace serin::test
