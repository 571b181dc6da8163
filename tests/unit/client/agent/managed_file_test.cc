#include "client/agent/managed_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include "tests/unit/client/cpp/sdk_files.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

class ManagedFileTest : public SdkFilesTest {
 protected:
  absl::StatusOr<agent::ManagedFile> Open(const std::string& check = "",
                                          const std::string& reload = "",
                                          absl::Duration limit = absl::Minutes(1)) const {
    return agent::ManagedFile::Open(path_, {"--check", check, limit}, {"--reload", reload, limit});
  }

  std::string content() const { return Must(files::ReadFile(path_)); }

  // Its name would be a command if a shell saw it unquoted.
  std::filesystem::path path_ = Write("it's $(a).conf", "old");
};

TEST_F(ManagedFileTest, KeepsTheModeTheOwnerAndALink) {
  const std::filesystem::path real = std::exchange(path_, directory() / "link");
  std::filesystem::create_symlink(real, path_);
  const uid_t owner = geteuid() == 0 ? 12345 : geteuid();
  ASSERT_EQ(chown(real.c_str(), owner, -1), 0);
  ASSERT_EQ(chmod(real.c_str(), 0640), 0);

  EXPECT_THAT(Must(Open("grep -q new {}", "grep -q new {}")).Replace("new"), IsOk());
  struct stat about{};
  ASSERT_EQ(stat(real.c_str(), &about), 0);
  EXPECT_EQ(about.st_mode & ALLPERMS, 0640);
  EXPECT_EQ(about.st_uid, owner);
  EXPECT_TRUE(std::filesystem::is_symlink(path_));
  EXPECT_EQ(content(), "new");
}

TEST_F(ManagedFileTest, AFailedCheckLeavesTheFileAndGivesItsOutput) {
  const absl::Status status = Must(Open("echo line 3 is wrong >&2; exit 4")).Replace("new");
  EXPECT_EQ(status.message(), "--check exited with code 4\n    line 3 is wrong");
  EXPECT_EQ(content(), "old");
}

TEST_F(ManagedFileTest, AFailedReloadPutsTheOldFileBackAndReloadsIt) {
  EXPECT_FALSE(Must(Open("", "cat {} >> {}.seen; grep -q old {}")).Replace("new").ok());
  EXPECT_EQ(content(), "old");
  EXPECT_EQ(Must(files::ReadFile(path_.native() + ".seen")), "newold");
}

TEST_F(ManagedFileTest, AFirstFileOutlastsAFailedReloadButIsNotTakenForApplied) {
  std::filesystem::remove(path_);
  EXPECT_FALSE(Must(Open("false")).Replace("unchecked").ok());
  EXPECT_FALSE(files::Exists(path_));

  EXPECT_FALSE(Must(Open("", "false")).Replace("new").ok());
  EXPECT_EQ(content(), "new");
  const agent::ManagedFile restarted = Must(Open("", "true"));
  EXPECT_FALSE(restarted.Holds("new"));
  EXPECT_THAT(restarted.Replace("new"), IsOk());
  EXPECT_TRUE(restarted.Holds("new"));
}

TEST_F(ManagedFileTest, OnlyTheEndOfALongOutputIsKept) {
  // What its output goes to stores none of it.
  const std::string check = "yes | head -c 50000000; stat -L -c 'stored %s' /dev/stdout; false";
  const std::string message(Must(Open(check)).Replace("new").message());
  EXPECT_THAT(message, ::testing::EndsWith("y\n    stored 0"));

  const absl::Status endless = Must(Open("yes", "", absl::Milliseconds(200))).Replace("new");
  EXPECT_THAT(std::string(endless.message()), HasSubstr("did not finish"));
}

TEST_F(ManagedFileTest, ACommandThatHangsIsEnded) {
  const absl::Status status =
      Must(Open("tail -f /dev/null", "", absl::Milliseconds(50))).Replace("new");
  EXPECT_THAT(std::string(status.message()), HasSubstr("did not finish in 50ms"));
  EXPECT_EQ(content(), "old");
}

TEST_F(ManagedFileTest, ASecondAgentOrSomethingThatIsNotAFileIsRefused) {
  const agent::ManagedFile first = Must(Open());
  EXPECT_THAT(Open().status().ToString(), HasSubstr("another agent"));
  path_ = directory();
  EXPECT_THAT(Open().status().ToString(), HasSubstr("not a regular file"));
  path_ = directory() / "missing/a.conf";
  EXPECT_THAT(Open().status().ToString(), HasSubstr("No such file"));
}

}  // namespace
}  // namespace serin::test
