// Calls every method in the descriptors, with requests made from its `needs` options, so that a new
// method is covered as soon as it is declared.

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/util/json_util.h"

#include "common/model/access/policy.h"
#include "common/net/rpc/internal_headers.h"
#include "serin/internal/v1/portal.pb.h"
#include "tests/e2e/core/curl.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::AnyOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class MethodWalkTest : public StackTest {
 protected:
  using Requests = std::vector<std::unique_ptr<rpc::Message>>;

  void SetUp() override {
    StackTest::SetUp();
    Release({{"password", "hunter2"}});
    StartGray({{"password", "hunter3"}}, "percent: 100");
    ASSERT_GT(methods_.size(), 40);
  }

  // The only methods that ask for no more than a valid token. Think twice before adding one.
  static bool IsOpenToAnyToken(const rpc::Method& method) {
    return std::set<std::string>{
        "GetCaller",        "TestPermissions",      "ListApps",
        "ListEnvironments", "ListPublicNamespaces", "ListFreezes",
        "GetStrategy",      "ListStrategies",       "ListAuditEvents",
        "GetAuditEvent",    "ListConfigReplicas",   "ListRestoreDifferences"}
        .contains(method.name());
  }

  // One request for each kind of name in this test's app, since the options do not say which kind
  // a method takes. None of them writes.
  Requests RequestsFor(const rpc::Method& method) const {
    const std::string own = "apps/" + app();
    Requests requests;
    for (const std::string& name :
         {own, own + "/namespaces/application", own + "/envs/dev",
          own + "/envs/dev/clusters/default", Name(), Name("@gray"), Name() + "/releases/1",
          own + "/envs/dev/rollouts/1", own + "/gates/errors", own + "/pipelines/careful"}) {
      rpc::Message& request = *requests.emplace_back(rpc::NewMessage(*method.input_type()));
      for (const v1::Requirement& need : method.options().GetRepeatedExtension(v1::needs)) {
        if (need.resource().empty()) continue;
        SetField(request, need.resource(),
                 need.permission() == v1::PERMISSION_ACCOUNT ? "users/admin" : name);
      }
      if (const auto* field = method.input_type()->FindFieldByName("validate_only")) {
        request.GetReflection()->SetBool(&request, field, true);
      }
    }
    return requests;
  }

  static void SetField(rpc::Message& request, const std::string& path, const std::string& value) {
    rpc::Message* message = &request;
    for (const absl::string_view part : absl::StrSplit(path, '.')) {
      const auto* field = message->GetDescriptor()->FindFieldByName(std::string(part));
      if (field->message_type() == nullptr) {
        message->GetReflection()->SetString(message, field, value);
      } else {
        message = message->GetReflection()->MutableMessage(message, field);
      }
    }
  }

  CurlAnswer AskAsJson(const rpc::Method& method, const std::string& token) const {
    std::string json;
    EXPECT_TRUE(google::protobuf::util::MessageToJsonString(*RequestsFor(method)[0], &json).ok());
    return AskWithCurl(portal(), {.path = rpc::PathOf(method), .body = json, .token = token});
  }

  static absl::Status CallWithNothing(const rpc::Channel& channel, const rpc::Method& method) {
    return channel.CallRaw(method, "", {}, absl::Now() + kPatience).status();
  }

  void ExpectEveryMethodRefuses(const std::string& token) const {
    const Operator outsider = As(token);
    for (const rpc::Method* method : methods_) {
      if (IsOpenToAnyToken(*method)) continue;
      SCOPED_TRACE(method->full_name());
      for (const auto& request : RequestsFor(*method)) {
        EXPECT_THAT(outsider.Try(*request), FailsWith(reasons::kPermissionDenied))
            << request->ShortDebugString();
      }
      EXPECT_EQ(AskAsJson(*method, token).status, 403);
    }
  }

  // What the portal would tell the admin service about the administrator.
  std::string AdministratorsIdentity() const {
    internal::v1::AuthenticateRequest request;
    request.set_token_secret(stack().token());
    const rpc::Channel channel(admin().address(),
                               {{rpc::kServiceCredentialHeader, stack().portal_credential()}});
    return Must(channel.Call<internal::v1::AuthenticateResponse>(request))
        .identity()
        .SerializeAsString();
  }

  const std::vector<const rpc::Method*> methods_ = rpc::MethodsIn(rpc::kManagementPackage);
};

TEST_F(MethodWalkTest, NothingIsAllowedByDefault) {
  for (const rpc::Method* method : methods_) EXPECT_THAT(Policy::Of(*method), IsOk());
  // The portal starts only if each method has a policy, and one without `needs` has none.
  const rpc::Method& undeclared =
      *Must(rpc::MethodTaking(*internal::v1::AuthenticateRequest::descriptor()));
  EXPECT_THAT(Policy::Of(undeclared).status().ToString(), HasSubstr("declares no permission"));

  Must(Try<v1::CreateUserRequest>("user_id: '$app-newcomer'"));
  const auto token = Request<v1::CreateTokenRequest>("parent: 'users/$app-newcomer' token_id: 't'");
  ExpectEveryMethodRefuses(Must(Call<v1::CreateTokenResponse>(token)).secret());
}

TEST_F(MethodWalkTest, EveryMethodRefusesACallWithoutAValidToken) {
  for (const std::string& token : {std::string(), stack().token() + "0"}) {
    const Operator stranger = As(token);
    for (const rpc::Method* method : methods_) {
      SCOPED_TRACE(method->full_name());
      EXPECT_THAT(stranger.Try(*RequestsFor(*method)[0]), FailsWith(reasons::kUnauthenticated));
      EXPECT_EQ(AskAsJson(*method, token).status, 401);
    }
  }
}

TEST_F(MethodWalkTest, EveryMethodRefusesTheOwnerOfAnotherApp) {
  ExpectEveryMethodRefuses(NewApp().NewUser(v1::ROLE_OWNER));
}

TEST_F(MethodWalkTest, EveryMethodRefusesAnAdministratorsTokenThatIsLimitedToAnotherApp) {
  ExpectEveryMethodRefuses(NewApp().NewToken(v1::ROLE_OWNER));
}

// So the refusals above are about the caller, and not about the requests.
TEST_F(MethodWalkTest, TheSameRequestsGetPastThePortalForAnAdministrator) {
  for (const rpc::Method* method : methods_) {
    for (const auto& request : RequestsFor(*method)) {
      const absl::Status status = Try(*request);
      EXPECT_TRUE(status.ok() || absl::IsInvalidArgument(status) || absl::IsNotFound(status) ||
                  absl::IsAlreadyExists(status) || absl::IsFailedPrecondition(status))
          << method->full_name() << ": " << status;
    }
  }
}

TEST_F(MethodWalkTest, TheMethodsOpenToAnyTokenRevealNothingOfAnotherApp) {
  const std::string outsider = NewApp().NewUser(v1::ROLE_OWNER);
  for (const rpc::Method* method : methods_) {
    if (!IsOpenToAnyToken(*method)) continue;
    const CurlAnswer answer = AskAsJson(*method, outsider);
    const int status = method->name() == "GetStrategy" ? 400 : 200;
    EXPECT_EQ(answer.status, method->name() == "GetAuditEvent" ? 404 : status)
        << method->full_name();
    EXPECT_THAT(answer.body, Not(HasSubstr(app())));
  }
}

TEST_F(MethodWalkTest, TheAdminPortRefusesEveryMethodWithoutAServiceCredential) {
  std::vector<const rpc::Method*> all = rpc::MethodsIn(rpc::kInternalPackage);
  all.insert(all.end(), methods_.begin(), methods_.end());
  const std::string& real = stack().portal_credential();
  for (rpc::Headers headers :
       std::vector<rpc::Headers>{{},
                                 {{"authorization", "Bearer " + stack().token()}},
                                 {{rpc::kServiceCredentialHeader, ""}},
                                 {{rpc::kServiceCredentialHeader, stack().token()}},
                                 {{rpc::kServiceCredentialHeader, real.substr(0, real.size() - 1)}},
                                 {{rpc::kServiceCredentialHeader, real + "0"}}}) {
    headers[rpc::kCallerHeader] = AdministratorsIdentity();
    const rpc::Channel channel(admin().address(), headers);
    for (const rpc::Method* method : all) {
      EXPECT_THAT(CallWithNothing(channel, *method), FailsWith(reasons::kServiceCredential))
          << method->full_name();
    }
  }
}

TEST_F(MethodWalkTest, EachServicesCredentialOpensOnlyItsOwnMethods) {
  const auto as_service = [&](const std::string& credential) {
    return rpc::Channel(admin().address(), {{rpc::kServiceCredentialHeader, credential},
                                            {rpc::kCallerHeader, AdministratorsIdentity()}});
  };
  const rpc::Channel as_portal = as_service(stack().portal_credential());
  const rpc::Channel as_config = as_service(stack().config_credential());
  const auto refused = FailsWith(reasons::kServiceCredential);

  for (const absl::string_view package : {rpc::kManagementPackage, rpc::kInternalPackage}) {
    for (const rpc::Method* method : rpc::MethodsIn(package)) {
      SCOPED_TRACE(method->full_name());
      const bool portals = package == rpc::kManagementPackage ||
                           absl::EndsWith(method->file()->name(), "/portal.proto");
      EXPECT_THAT(CallWithNothing(portals ? as_config : as_portal, *method), refused);
      EXPECT_THAT(CallWithNothing(portals ? as_portal : as_config, *method), Not(refused));
    }
  }
}

TEST_F(MethodWalkTest, NoOtherPortOffersTheManagementMethods) {
  const rpc::Channel config(replica().address(), {{"authorization", "Bearer " + stack().token()}});
  for (const rpc::Method* method : methods_) {
    SCOPED_TRACE(method->full_name());
    EXPECT_EQ(CallWithNothing(config, *method).code(), absl::StatusCode::kUnimplemented);
    EXPECT_EQ(AskWithCurl(admin(), {.path = rpc::PathOf(*method), .body = ""}).status, 404);
  }
}

TEST_F(MethodWalkTest, ThePortalDoesNotPassOnInternalMethods) {
  const rpc::Channel channel(portal().address(), {{"authorization", "Bearer " + stack().token()}});
  const std::vector<const rpc::Method*> methods = rpc::MethodsIn(rpc::kInternalPackage);
  ASSERT_THAT(methods, Not(IsEmpty()));
  for (const rpc::Method* method : methods) {
    SCOPED_TRACE(method->full_name());
    EXPECT_EQ(CallWithNothing(channel, *method).code(), absl::StatusCode::kUnimplemented);
    EXPECT_EQ(AskAsJson(*method, stack().token()).status, 404);
  }
}

TEST_F(MethodWalkTest, NoSpellingOfAPathAndNoHeaderStandsInForAToken) {
  for (const char* path :
       {"/serin.v1.AppService/ListApps/", "//serin.v1.AppService/ListApps",
        "/SERIN.V1.APPSERVICE/LISTAPPS", "/serin.v1.AppService/%4CistApps",
        "/healthz/../serin.v1.AppService/ListApps", "/serin.v1.AppService/ListApps?/healthz"}) {
    EXPECT_THAT(AskWithCurl(portal(), {.path = path}).status, AnyOf(401, 404)) << path;
  }
  for (const std::string& header :
       std::vector<std::string>{"User-Agent: serin-portal", "X-Forwarded-For: 127.0.0.1",
                                "Authorization: Bearer", "Authorization: Basic YWRtaW46YWRtaW4=",
                                "Authorization: Bearer " + stack().portal_credential(),
                                "serin-service-credential: " + stack().portal_credential()}) {
    const CurlQuestion question{.path = "/serin.v1.AppService/ListApps", .headers = {header}};
    EXPECT_EQ(AskWithCurl(portal(), question).status, 401) << header;
  }
}

TEST_F(MethodWalkTest, ACallerCannotTellThePortalWhoTheyAre) {
  const rpc::Channel viewer(portal().address(),
                            {{"authorization", "Bearer " + NewUser(v1::ROLE_VIEWER)},
                             {rpc::kCallerHeader, AdministratorsIdentity()}});

  EXPECT_NE(Must(viewer.Call<v1::Caller>(v1::GetCallerRequest())).user(), "users/admin");
}

}  // namespace
}  // namespace serin::test
