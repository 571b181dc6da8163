#pragma once

#include <filesystem>
#include <mutex>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "common/base/files.h"
#include "serin/sdk/options.h"
#include "tests/support/status_matchers.h"

namespace serin::test {

// A test with a directory and a log of its own.
class SdkFilesTest : public ::testing::Test {
 protected:
  const std::filesystem::path& directory() const { return directory_.path(); }

  std::filesystem::path Write(const std::string& name, const std::string& content) const {
    Must(files::WritePrivateFile(directory() / name, content));
    return directory() / name;
  }

  sdk::Logger Logger() {
    return [this](sdk::LogLevel /*level*/, std::string_view message) {
      const std::scoped_lock lock(mutex_);
      logged_.append(message).append("\n");
    };
  }

  std::string logged() {
    const std::scoped_lock lock(mutex_);
    return logged_;
  }

 private:
  files::TemporaryDirectory directory_ = Must(files::TemporaryDirectory::Make("serin-sdk"));
  std::mutex mutex_;
  std::string logged_;
};

}  // namespace serin::test
