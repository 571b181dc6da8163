#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "absl/strings/str_cat.h"

#include "serin/sdk/options.h"

namespace serin::sdk {

// The application's logger, called one line at a time. Copies share it.
class Log {
 public:
  explicit Log(Logger logger);

  template <typename... Parts>
  void Write(LogLevel level, const Parts&... parts) const {
    WriteLine(level, absl::StrCat(parts...));
  }

 private:
  void WriteLine(LogLevel level, const std::string& line) const;

  struct Shared {
    std::mutex mutex;
    Logger logger;
  };
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

// A rejection's reason for a log or a table, with " | " between its lines.
std::string OnOneLine(absl::string_view reason);

// What the exception being handled says.
std::string CurrentExceptionText();

}  // namespace serin::sdk
