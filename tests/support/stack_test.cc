#include "tests/support/stack_test.h"

#include <cstdlib>
#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/files.h"
#include "common/base/macros.h"

namespace serin::test {

StackTest::StackTest(std::shared_ptr<TestStack> stack)
    : Operator((*stack)->portal().address(), (*stack)->token(), UniqueId("app")),
      stack_(std::move(stack)),
      scratch_(Must(files::TemporaryDirectory::Make("serin-scratch"))) {}

void StackTest::SetUp() { CreateApp(); }

void StackTest::TearDown() {
  clients_.clear();
  for (stack::Server& server : stack().servers()) {
    if (const std::optional<int> code = server.ExitCode(); code && MustLeaveServersRunning()) {
      ADD_FAILURE() << server.name() << " " << DescribeExit(*code);
    }
  }
  const std::string logs = stack_->TakeLogs();
  if (HasFailure()) std::cout << logs << std::flush;
}

client::v1::Client StackTest::Identity(const std::string& client) const {
  client::v1::Client identity;
  identity.set_app(app());
  // Unlike merging messages, merging text lets `app: ''` clear the app.
  if (!google::protobuf::TextFormat::MergeFromString(client, &identity)) {
    throw std::invalid_argument("not a client: " + client);
  }
  return identity;
}

WatchClient& StackTest::Connect(const std::string& client,
                                const std::vector<std::string>& namespaces) {
  return ConnectTo(replica(clients_.size() % 2), client, namespaces);
}

WatchClient& StackTest::ConnectTo(const stack::Server& server, const std::string& client,
                                  const std::vector<std::string>& namespaces) {
  client::v1::Subscribe subscription;
  *subscription.mutable_client() = Identity(client);
  for (const std::string& name : namespaces) subscription.add_namespaces()->set_name(name);
  if (&server != &prod_replica() && postgres().IsRunning()) {
    subscription.set_revision(LatestRevision());
  }
  return clients_.emplace_back(server, std::move(subscription));
}

absl::StatusOr<Values> StackTest::ServedBy(const stack::Server& server, int64_t revision,
                                           const std::string& client, const std::string& ns) const {
  client::v1::GetConfigRequest request;
  *request.mutable_client() = Identity(client);
  request.set_namespace_(ns);
  request.set_revision(revision);
  ASSIGN_OR_RETURN(const client::v1::GetConfigResponse response, GetConfig(server, request));
  return ValuesOf(response.view());
}

Values StackTest::Served(const std::string& client, const std::string& ns) const {
  const int64_t revision = LatestRevision();
  Values values = Must(ServedBy(replica(0), revision, client, ns));
  EXPECT_EQ(Must(ServedBy(replica(1), revision, client, ns)), values) << "the replicas disagree";
  return values;
}

int64_t StackTest::LatestRevision() const {
  return std::stoll(Database().Value(R"sql(
    SELECT revision FROM revision_counters JOIN environments e ON e.id = environment_id
    WHERE e.name_key = 'dev' AND stream = 'config')sql"));
}

std::string StackTest::WriteFile(const std::string& name, const std::string& content) const {
  const std::filesystem::path path = scratch() / name;
  std::filesystem::create_directories(path.parent_path());
  Must(files::WritePrivateFile(path, content));
  return path;
}

RunOptions StackTest::AsUser(RunOptions options) const {
  options.environment.merge(stack().variables());
  options.environment.merge(
      stack::Variables{{"PATH", absl::StrCat(Must(files::ProgramDirectory()).native(), ":",
                                             absl::NullSafeStringView(std::getenv("PATH")))},
                       {"HOME", scratch()},
                       {"XDG_CONFIG_HOME", scratch() / ".config"},
                       {"XDG_DATA_HOME", scratch() / ".local/share"},
                       {"no_proxy", "*"}});
  if (options.directory.empty()) options.directory = scratch();
  return options;
}

Outcome StackTest::Serin(Arguments arguments, const RunOptions& options) const {
  arguments.insert(arguments.begin(), BuiltProgram("serin"));
  return RunProgram(std::move(arguments), AsUser(options));
}

Outcome StackTest::Bash(const std::string& script, const RunOptions& options) const {
  return RunProgram({"bash", "-euo", "pipefail", "-c", script}, AsUser(options));
}

void PrivateStackTest::SetUp() {
  StartAll();
  StackTest::SetUp();
}

void PrivateStackTest::Start(stack::Server& server) {
  Must(server.Launch());
  Must(server.WaitUntilReady());
}

void PrivateStackTest::StartAll() const {
  Must(stack().Start());
  WaitUntil("calls get through", [&] { return !absl::IsUnavailable(Try(v1::GetCallerRequest())); });
}

}  // namespace serin::test
