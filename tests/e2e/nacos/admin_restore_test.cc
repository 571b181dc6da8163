// What a restore of the database does to Nacos's bindings and users.

#include "tests/e2e/nacos/admin_test.h"
#include "tests/e2e/recovery/restore_test.h"

namespace serin::test {
namespace {

class NacosRestoreTest : public RestoreTest {
 protected:
  Operator CreateWriter(const std::string& name) const {
    std::string password = Out("serin nacos user create dev " + name + " --write 'public:shop:*'");
    password.pop_back();
    return As(SealedLogin(stack(), "dev", name, password));
  }

  static absl::Status TryToWrite(const Operator& user) {
    return user.Try<v1::RemoveNacosConfigRequest>(
        "parent: 'envs/dev' config { group: '$app' data_id: 'missing' }");
  }

  std::vector<std::string> UserNames() const {
    std::vector<std::string> names;
    for (const auto& user : Json("serin nacos user list dev --json")) names.push_back(user["user"]);
    return names;
  }
};

TEST_F(NacosRestoreTest, NoDeletedUserOrOldPasswordComesBackWhateverIsDecided) {
  for (const std::string decision : {"accept --yes", "keep"}) {
    SCOPED_TRACE(decision);
    const Operator leaked = CreateWriter("leaked");
    const Operator old_password = CreateWriter("rotated");
    Out("serin nacos binding set dev --group G --app before");
    BackUp();
    Out("serin nacos user delete dev leaked; serin nacos user delete dev rotated\n"
        "serin nacos binding set dev --group G --app after");
    const Operator new_password = CreateWriter("rotated");
    CreateWriter("added");
    CreateWriter("urgent");

    Restore();

    EXPECT_THAT(Out("serin restore status"),
                AllOf(HasSubstr("Nacos user \"leaked\" has been deleted"),
                      HasSubstr("Nacos user \"rotated\" has another password"),
                      HasSubstr("only replicas have Nacos user \"added\""),
                      HasSubstr("to app after at replicas, and to app before in the database")));
    EXPECT_THAT(TryToWrite(leaked), FailsWith(reasons::kRestorePending));
    EXPECT_THAT(Refusal("serin nacos binding delete dev --group G"), HasSubstr("restored"));
    Out("serin nacos user delete dev urgent");
    Out("serin restore " + decision);

    ExpectNothingDiffers();
    const bool keeps = decision == "keep";
    EXPECT_EQ(UserNames(), (keeps ? std::vector<std::string>{"added", "rotated"}
                                  : std::vector<std::string>{"rotated"}));
    EXPECT_EQ(Json("serin nacos binding list dev --json").at(0).at("app"),
              keeps ? "after" : "before");
    EXPECT_THAT(TryToWrite(leaked), FailsWith(reasons::kUnauthenticated));
    EXPECT_THAT(TryToWrite(old_password), FailsWith(reasons::kUnauthenticated));
    EXPECT_THAT(TryToWrite(new_password), IsOk());
    Out("serin nacos user delete dev rotated");
  }
}

TEST_F(NacosRestoreTest, AReplicaThatComesLateDoesNotBringBackAUserDeletedMeanwhile) {
  CreateWriter("leaked");
  BackUp();
  Out("serin nacos user update dev leaked --read '*:*:*'");
  CreateWriter("added");
  replica(0).command().arguments.push_back("--snapshot_dir=" + (scratch() / "snapshots").string());
  replica(0).Stop();
  Start(replica(0));
  for (const size_t i : {0, 1}) replica(i).Stop();
  RestoreDatabase(stack().database_url(), backup());
  Out("serin nacos user delete dev leaked");

  Start(replica(0));
  AwaitDifferences();
  Out("serin restore keep");

  EXPECT_THAT(UserNames(), ElementsAre("added"));
  ExpectNothingDiffersOn(replica(0));
}

}  // namespace
}  // namespace serin::test
