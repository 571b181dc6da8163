#pragma once

#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"

#include "common/base/process/process.h"

namespace serin::stack {

// A long-running child that can be started again and again, with a log file. Not thread-safe.
class Server {
 public:
  struct Definition {
    // For messages, such as "config-dev".
    std::string name;
    ProcessSpec command;
    // Each run appends to it.
    std::filesystem::path log;
    // Asks it to finish its work and exit.
    int stop_signal = SIGTERM;
    // Whether the process with this id is serving.
    std::function<bool(pid_t)> is_ready;
    // As host:port. PostgreSQL has no HTTP address; a service's `address` is its gRPC one.
    std::string address;
    std::string http_address;
  };

  explicit Server(Definition definition) : definition_(std::move(definition)) {}
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { Stop(); }

  const std::string& name() const { return definition_.name; }
  const std::filesystem::path& log() const { return definition_.log; }
  const std::string& address() const { return definition_.address; }
  const std::string& http_address() const { return definition_.http_address; }
  // Changes apply from the next launch.
  ProcessSpec& command() { return definition_.command; }
  // The id of the last process launched, or 0 if there was none.
  pid_t id() const { return process_ ? process_->id() : 0; }

  // Starts the process, unless it is running, and does not wait for it.
  absl::Status Launch();
  // Fails, with the last lines of this run's log, if it exits or takes too long.
  absl::Status WaitUntilReady();

  bool IsRunning();
  bool IsReady();
  // Of the last run, once that has ended.
  std::optional<int> ExitCode();

  // Stop asks first, and kills it only if it does not comply. Both wait until it has gone.
  void Stop();
  void Kill();
  void Signal(int signal);

 private:
  absl::Status FailedToStart(absl::string_view how) const;

  Definition definition_;
  std::optional<Process> process_;
  size_t log_size_at_launch_ = 0;
};

}  // namespace serin::stack
