#include "client/cpp/log.h"

#include <exception>
#include <iostream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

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
  const std::scoped_lock lock(shared_->mutex);
  try {
    shared_->logger(level, line);
  } catch (...) {
    LogToStandardError(LogLevel::kError, "the logger threw: " + CurrentExceptionText());
  }
}

std::string OnOneLine(absl::string_view reason) {
  return absl::StrJoin(absl::StrSplit(reason, absl::ByAnyChar("\r\n"), absl::SkipWhitespace()),
                       " | ", [](std::string* text, absl::string_view line) {
                         absl::StrAppend(text, absl::StripAsciiWhitespace(line));
                       });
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
