#include "client/stack/env_file.h"

#include "common/base/files.h"
#include "common/base/process/process.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

TEST(EnvFileTest, AShellAndSerinReadBackTheSameText) {
  const auto directory = Must(files::TemporaryDirectory::Make("serin-test"));
  const std::filesystem::path file = directory.path() / "env";
  for (const std::string text : {"", "127.0.0.1:9070", "a b", "'", "''it's'", R"('\'')", "~",
                                 "$HOME `id` $(id) \\ \" # ; & *", "a=b", "商店"}) {
    Must(stack::WriteEnvFile(file, {{"VALUE", text}}));
    EXPECT_EQ(Must(stack::ReadEnvFile(file)), (stack::Variables{{"VALUE", text}}));
    EXPECT_EQ(Must(RunToEnd({.arguments = {"sh", "-c", ". \"$0\"; printenv VALUE", file}})),
              text + "\n");
  }
}

}  // namespace
}  // namespace serin::test
