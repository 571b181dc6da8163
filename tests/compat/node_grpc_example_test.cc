#include "tests/compat/node.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using NodeGrpcExampleTest = PrivateStackTest;

TEST_F(NodeGrpcExampleTest, AppliesChangesReportsAndResumes) {
  Release({{"mode", "a"}, {"pool", "8"}});
  Program example(
      {"node", SERIN_SOURCE_DIR "/examples/node-grpc/watch.js", replica().address(), app()},
      WithNodePackagesOf("examples/node-grpc"));
  WaitUntil("it has applied", [&] { return StatusOfReplica(replica()).applied == 1; });

  Release({{"mode", "b"}, {"pool", "0"}});
  WaitUntil("it has rejected", [&] { return StatusOfReplica(replica()).rejected == 1; });
  // Sent as a change from the rejected view, so it does not mention `mode`.
  Release({{"pool", "9"}});
  example.WaitForOutput(R"("pool":"9")");

  replica().Kill();
  Unset("mode");
  Publish();
  Start(replica());

  WaitUntil("it reports to the new process",
            [&] { return StatusOfReplica(replica()).applied == 1; });
  EXPECT_EQ(example.out(), R"({"mode":"a","pool":"8"}
{"mode":"b","pool":"9"}
{"pool":"9"}
)");
}

}  // namespace
}  // namespace serin::test
