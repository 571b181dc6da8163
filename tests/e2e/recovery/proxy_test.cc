// Under default settings, no client is cut off by a proxy that allows 30 seconds of silence.

#include <atomic>

#include "client/stack/port.h"
#include "serin/sdk/registry.h"
#include "tests/e2e/clients/sdk_support.h"
#include "tests/support/sockets.h"

namespace serin::test {
namespace {

using ProxyTest = WithSdk<StackTest>;

TEST_F(ProxyTest, PollsAndStreamsOutlastNginxsTimeouts) {
  const int64_t revision = Release({{"timeout", "30"}}).revision();
  const stack::Port http = Must(stack::Port::Reserve(0));
  const stack::Port grpc = Must(stack::Port::Reserve(0));
  std::string settings =
      "daemon off; master_process off; pid nginx.pid; error_log stderr info; events {} http { "
      "access_log off; ";
  for (const char* kind : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"}) {
    absl::StrAppend(&settings, kind, "_temp_path temporary; ");
  }
  absl::StrAppend(&settings,
                  "proxy_read_timeout 30s; grpc_read_timeout 30s; client_body_timeout 30s; ",
                  "server { listen ", http.address(), "; location / { proxy_pass http://",
                  replica().http_address(), "; } }", "server { listen ", grpc.address(),
                  " http2; location / { grpc_pass grpc://", replica().address(), "; } } }");
  const Program nginx({"/usr/sbin/nginx", "-e", "stderr", "-p", scratch(), "-c",
                       WriteFile("nginx.conf", settings)});
  WaitUntil("nginx listens", [&] { return ConnectToLoopback(grpc.number()).valid(); });

  std::atomic<int> complaints = 0;
  const sdk::Options options =
      Options({.addresses = {grpc.address()},
               .logger = [&](sdk::LogLevel level, std::string_view /*line*/) {
                 complaints += level >= sdk::LogLevel::kWarning ? 1 : 0;
               }});
  const sdk::Client config(options);
  const sdk::Registration instance =
      sdk::Registry(options).Register({app()}, {.ip = "127.0.0.1", .port = 1});
  const sdk::Service subscriber = sdk::Registry(options).Subscribe({app()});

  // Two polls take longer than the timeouts, for the streams too.
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(RunProgram({"curl", "--silent", "--noproxy", "*", "--get", "--write-out",
                          "%{http_code}", "--data-urlencode",
                          absl::StrCat(
                              R"(notifications=[{"namespaceName":"application","notificationId":)",
                              revision, "}]"),
                          absl::StrCat("http://", http.address(),
                                       "/notifications/v2?cluster=default&appId=", app())})
                  .out,
              "304");
  }

  EXPECT_THAT(nginx.err(), testing::Not(testing::HasSubstr("timed out")));
  EXPECT_EQ(complaints, 0);
  Release({{"timeout", "5"}});
  AwaitValue(config, "timeout", "5");
}

}  // namespace
}  // namespace serin::test
