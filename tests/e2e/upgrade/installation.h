#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "client/stack/stack.h"
#include "common/base/files.h"
#include "tests/support/http_receiver.h"
#include "tests/support/program.h"

namespace serin::test {

// A folder of `serin up` as a release left it, put together from a recording, with today's programs
// ready to start on it. If the test has failed, destruction prints the servers' logs.
class Installation {
 public:
  // `recording` is a folder under recorded/, such as "f24b991/full". Starts nothing. `change` is
  // SQL for the old schema, which makes a case that the recording lacks.
  explicit Installation(const std::string& recording, const std::string& change = "");
  ~Installation();

  stack::Stack& stack() { return *stack_; }
  // It stands for every recorded endpoint.
  HttpReceiver& receiver() { return receiver_; }

  // Starts the config replicas alone, with the recorded snapshots.
  void StartFromSnapshots();

  // Runs Bash as the administrator, with clients.sh and the recording's variables, cache and
  // contexts. It stops at the first command that fails.
  Outcome Try(const std::string& script);
  // The output of a script that must succeed.
  std::string Run(const std::string& script);

  // Asks each question in `name`.jsonl, and expects the recorded answer. With `allow_new_fields`,
  // objects may have gained fields, as the hosts in a list for Nacos's clients always may.
  void ExpectAnswers(const std::string& name, bool allow_new_fields = false);

 private:
  std::filesystem::path home() const { return directory_.path() / "home"; }
  // A recorded file, with today's addresses in place of the recorded ones.
  std::string Read(const std::string& name) const;
  void RestoreDatabase(const stack::DataDirectory& folder, const std::string& change) const;

  const std::filesystem::path recording_;
  const files::TemporaryDirectory directory_;
  HttpReceiver receiver_;
  std::unique_ptr<stack::Stack> stack_;
};

}  // namespace serin::test
