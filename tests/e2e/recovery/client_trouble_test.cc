// A client that is slow, or has trouble on its own machine, still ends on the latest release.

#include "tests/e2e/clients/sdk_support.h"
#include "tests/e2e/core/cli_test.h"
#include "tests/support/small_disk.h"

namespace serin::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ClientTroubleTest : public CommandLineTest<WithSdk<StackTest>> {
 protected:
  void SetUp() override {
    StackTest::SetUp();
    Release({{"v", "good"}});
  }

  // Relative paths are on the small disk.
  Program StartAgent(const std::string& flags, const std::string& config = "") const {
    AwaitReplicas();
    const std::string command =
        absl::StrCat("exec serin agent ", app(), "/dev --config ",
                     config.empty() ? replica().address() : config, " ", flags);
    return Program(disk_.Enter({"sh", "-c", command}),
                   AsUser({.environment = {{"SERIN_CACHE_NAME", "one"}}}));
  }

  static std::string TextOf(const std::filesystem::path& file) {
    return files::ReadFile(file).value_or(kMissing);
  }
  static void AwaitText(const std::filesystem::path& file, const std::string& text) {
    WaitUntil(file.string() + " holds " + text, [&] { return TextOf(file) == text; });
  }

  // Large enough that it cannot take the room of the first.
  void ReleaseBadThenLargeGood() const {
    Release({{"v", "good"}, {"padding", std::string(20'000, 'p')}});
    Unset("padding");
    Release({{"v", "bad"}});
  }

  const SmallDisk disk_;
};

TEST_F(ClientTroubleTest, AfterASlowReloadTheAgentGoesStraightToTheNewest) {
  const std::string log = scratch() / "log";
  const std::string hold = scratch() / "hold";
  const Program agent = StartAgent("--out app.conf --reload 'cat {} >> " + log + "; while [ -e " +
                                   hold + " ]; do sleep 0.05; done'");
  AwaitListed("STATE_APPLIED", app() + "/dev");
  WriteFile("hold", "");
  Release({{"v", "2"}});
  AwaitText(log, "v=good\nv=2\n");

  for (const char* value : {"3", "4", "bad"}) Release({{"v", value}});
  AwaitListed("/releases/5", app() + "/dev");
  Rollback();
  AwaitListed("/releases/6", app() + "/dev");
  std::filesystem::remove(hold);

  AwaitListed("STATE_APPLIED", app() + "/dev");
  EXPECT_EQ(TextOf(log), "v=good\nv=2\nv=4\n");
}

TEST_F(ClientTroubleTest, AReleaseThatIsRolledBackDuringItsCheckIsNeverLoaded) {
  const std::string log = scratch() / "log";
  const std::string hold = scratch() / "hold";
  const Program agent =
      StartAgent("--out app.conf --reload 'cat {} >> " + log + "' --check 'if grep bad {} > " +
                 hold + "; then while [ -e " + hold + " ]; do sleep 0.05; done; fi'");
  AwaitListed("STATE_APPLIED", app() + "/dev");
  Release({{"v", "bad"}});
  AwaitText(hold, "v=bad\n");

  Rollback();
  AwaitListed("/releases/3", app() + "/dev");
  std::filesystem::remove(hold);

  AwaitListed("STATE_APPLIED", app() + "/dev");
  EXPECT_EQ(TextOf(log), "v=good\n");
}

TEST_F(ClientTroubleTest, AFullDiskIsNoRejectionAndTheFileFollowsOnceThereIsRoom) {
  const Program agent = StartAgent("--out app.conf");
  AwaitListed("STATE_APPLIED", app() + "/dev");
  disk_.Fill();

  Release({{"v", "2"}});
  AwaitListed("STATE_RETRYING", app() + "/dev");
  EXPECT_THAT(Out("serin clients shop/dev"),
              AllOf(HasSubstr("retrying"), HasSubstr("No space left")));
  EXPECT_EQ(Json("serin clients shop/dev --json")[0]["progress"], "PROGRESS_PENDING");
  EXPECT_EQ(TextOf(disk_.path() / "app.conf"), "v=good\n");

  disk_.MakeRoom();
  AwaitText(disk_.path() / "app.conf", "v=2\n");
  AwaitListed("STATE_APPLIED", app() + "/dev");
}

TEST_F(ClientTroubleTest, AHookThatCannotRunIsNoRejectionEither) {
  const Program agent =
      StartAgent("--out app.conf --check '" + (scratch() / "check").string() + " {}'");
  AwaitListed("STATE_RETRYING", app() + "/dev");

  Out("ln -s /bin/true check");
  AwaitText(disk_.path() / "app.conf", "v=good\n");
}

TEST_F(ClientTroubleTest, ButAReloadThatCannotRunOnlyWithTheNewFileIs) {
  Release({{"v", "true"}});
  const Program agent = StartAgent("--out app.conf --reload '. {}; $v'");
  AwaitListed("STATE_APPLIED", app() + "/dev");

  Release({{"v", "no-such-program"}});

  AwaitListed("STATE_REJECTED", app() + "/dev");
}

TEST_F(ClientTroubleTest, ACacheThatMissedARollbackNeverOverwritesTheFile) {
  const std::string file = scratch() / "app.conf";
  const std::string flags = "--cache-dir cache --out " + file;
  ReleaseBadThenLargeGood();
  {
    Program agent = StartAgent(flags);
    AwaitListed("STATE_APPLIED", app() + "/dev");
    disk_.Fill();
    Rollback();
    agent.WaitForOutput("cannot cache");
  }
  const std::string good = TextOf(file);
  ASSERT_THAT(good, HasSubstr("v=good"));

  const Outcome outage = StartAgent(flags + " --once", DeadAddress()).Wait();

  EXPECT_EQ(outage.exit_code, 0) << outage;
  EXPECT_EQ(TextOf(file), good);
}

TEST_F(ClientTroubleTest, NorDoesOneThatCouldNotEvenBeRemoved) {
  const std::string file = scratch() / "app.conf";
  const std::string flags = "--once --cache-dir cache --out " + file;
  Release({{"v", "bad"}});
  ASSERT_EQ(StartAgent(flags).Wait().exit_code, 0);
  MustRun(disk_.Enter({"mount", "-o", "remount,ro,bind", "."}));
  Rollback();
  ASSERT_EQ(StartAgent(flags).Wait().exit_code, 0);
  MustRun(disk_.Enter({"mount", "-o", "remount,rw,bind", "."}));

  const Outcome outage = StartAgent(flags, DeadAddress()).Wait();

  EXPECT_THAT(outage.err, HasSubstr("it is older than"));
  EXPECT_EQ(TextOf(file), "v=good\n");
}

TEST_F(ClientTroubleTest, ACacheThatIsNewerThanTheFileReplacesIt) {
  Out("mkdir live");
  const std::string file = scratch() / "live/app.conf";
  const std::string flags = "--once --cache-dir cache --out " + file;
  Release({{"v", "bad"}});
  ASSERT_EQ(StartAgent(flags).Wait().exit_code, 0);
  Out("cp -a live image");
  Rollback();
  ASSERT_EQ(StartAgent(flags).Wait().exit_code, 0);
  Out("rm -r live; mv image live");

  EXPECT_EQ(StartAgent(flags, DeadAddress()).Wait().exit_code, 0);

  EXPECT_EQ(TextOf(file), "v=good\n");
}

TEST_F(ClientTroubleTest, TheSdkDropsACacheThatItCannotUpdateAndWritesItOnceThereIsRoom) {
  ReleaseBadThenLargeGood();
  sdk::Options options = Options({.environment = "dev"});
  options.cache_directory = disk_.path() / "cache";
  const sdk::Client running(options);
  options.addresses = {DeadAddress()};
  const auto cached = [&] { return sdk::Client(options).GetString("v", kMissing); };
  WaitUntil("it is cached", [&] { return cached() == "bad"; });
  disk_.Fill();

  Rollback();
  AwaitValue(running, "v", "good");

  EXPECT_TRUE(Eventually([&] { return cached() == kMissing; }));
  disk_.MakeRoom();
  EXPECT_TRUE(Eventually([&] { return cached() == "good"; }));
}

TEST_F(ClientTroubleTest, TheSdkDoesNotStartFromACacheThatItCouldNotHaveDropped) {
  Release({{"v", "bad"}});
  sdk::Options options = Options({.environment = "dev"});
  options.cache_directory = disk_.path() / "cache";
  const sdk::Client running(options);
  options.addresses = {DeadAddress()};
  const auto cached = [&] { return sdk::Client(options).GetString("v", kMissing); };
  WaitUntil("it is cached", [&] { return cached() == "bad"; });
  MustRun(disk_.Enter({"mount", "-o", "remount,ro,bind", "."}));

  Rollback();
  AwaitValue(running, "v", "good");

  EXPECT_EQ(cached(), kMissing);
  MustRun(disk_.Enter({"mount", "-o", "remount,rw,bind", "."}));
  EXPECT_TRUE(Eventually([&] { return cached() == "good"; }));
}

TEST_F(ClientTroubleTest, AMountedFileIsWrittenInPlaceAndPutBackIfTheReloadFails) {
  const std::string outside = WriteFile("host.conf", "a long line that was there before\n");
  MustRun(disk_.Enter({"sh", "-c", "touch app.conf && mount --bind " + outside + " app.conf"}));

  Program agent = StartAgent("--out app.conf --reload '! grep -q bad {}'");
  agent.WaitForOutput("is a mount point");
  AwaitText(outside, "v=good\n");

  Release({{"v", "bad"}});
  AwaitListed("STATE_REJECTED", app() + "/dev");
  EXPECT_EQ(TextOf(outside), "v=good\n");
  Release({{"v", "3"}});
  AwaitText(outside, "v=3\n");
}

}  // namespace
}  // namespace serin::test
