#include "client/sdk/log.h"

#include <exception>
#include <iostream>
#include <utility>

namespace serin::sdk {
namespace {

void LogToStandardError(LogLevel level, std::string_view message) {
  if (level == LogLevel::kInfo) return;
  std::cerr << absl::StrCat(
      "serin: ", level == LogLevel::kError ? "error: " : "warning: ", std::string(message), "\n");
}

}  // namespace

Log::Log(Logger logger) { shared_->logger = logger ? std::move(logger) : LogToStandardError; }

void Log::WriteLine(LogLevel level, const std::string& line) const {
  const std::lock_guard lock(shared_->mutex);
  try {
    shared_->logger(level, line);
  } catch (...) {
    LogToStandardError(LogLevel::kError, "the logger threw: " + CurrentExceptionText());
  }
}

std::string CurrentExceptionText() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

}  // namespace serin::sdk
