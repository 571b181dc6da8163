#include "tests/e2e/apollo/mariadb.h"

#include <unistd.h>

#include "gtest/gtest.h"

namespace serin::test {
namespace {

// The file stands for a temporary table of another test's server.
TEST(MariaDbTest, LeavesTheSharedTemporaryFolderAlone) {
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / absl::StrCat("#sql-temptable-test-", getpid());
  Must(files::WritePrivateFile(file, ""));
  const MariaDb server;
  EXPECT_TRUE(std::filesystem::remove(file));
}

}  // namespace
}  // namespace serin::test
