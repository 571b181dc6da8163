// The services' memory has a bound, whatever their callers send and however slowly they read.

#include <deque>

#include "tests/e2e/production/production_test.h"
#include "tests/support/loads.h"
#include "tests/support/sockets.h"

namespace serin::test {
namespace {

using testing::ElementsAre;
using testing::Pair;
using Times = Load::Times;

constexpr const char* kImport = "/serin.v1.DraftService/ImportDraft";
constexpr const char* kSlowReaders = R"(serin_limit_refusals_total{limit="slow_readers"})";

class MemoryTest : public ProductionTest {
 protected:
  static constexpr int kRequests = 16;

  void TearDown() override {
    for (const stack::Server* service : {&portal(), &admin()}) {
      RecordProperty(service->name(), static_cast<int>(PeakMib(service->id())));
      EXPECT_LT(PeakMib(service->id()), kMostServiceMib) << service->name();
    }
    ProductionTest::TearDown();
  }

  static std::string LargeText() { return "a=" + std::string(size_t{30} << 20, 'v'); }
  std::string LargeJson() const {
    return R"({"name":")" + Name() + R"(","text":")" + LargeText() + R"("})";
  }
  v1::ImportDraftRequest LargeImport() const {
    auto request = Request<v1::ImportDraftRequest>("name: '$ns'");
    request.set_text(LargeText());
    return request;
  }

  // So that one user's share is not all that bounds them.
  std::vector<std::string> Tokens() const {
    std::vector<std::string> tokens(4);
    for (std::string& token : tokens) token = NewUser(v1::ROLE_OWNER);
    return tokens;
  }
};

TEST_F(MemoryTest, LargeRequestsTakeTurnsOverEveryProtocol) {
  const std::vector<std::string> tokens = Tokens();
  const v1::ImportDraftRequest request = LargeImport();
  const std::string bytes = request.SerializeAsString();
  const std::string json = LargeJson();

  Load load(kRequests, Times::kOnce, [&](int i) {
    const std::string& token = tokens[i / 4 % tokens.size()];
    if (i % 4 == 0) return As(token).Try(request);
    if (i % 4 == 1) return CallAsAStranger(portal(), token, kImport, bytes);
    return PostJson(portal(), token, kImport, json, /*chunked=*/i % 4 == 2) == 400
               ? absl::OkStatus()
               : absl::UnknownError("another status");
  });

  EXPECT_THAT(load.End(),
              ElementsAre(Pair("LIMIT_EXCEEDED", kRequests / 2), Pair("OK", kRequests / 2)));
}

TEST_F(MemoryTest, TheBodyOfAStrangerIsNeverRead) {
  const std::string bytes = LargeImport().SerializeAsString();
  const std::string json = LargeJson();
  const size_t before = PeakMib(portal().id());

  Load load(3 * kRequests, Times::kOnce, [&](int i) {
    if (i % 3 == 0) return CallAsAStranger(portal(), "unknown", kImport, bytes);
    EXPECT_EQ(PostJson(portal(), "unknown", kImport, json, /*chunked=*/i % 3 == 1), 401);
    return absl::OkStatus();
  });

  EXPECT_THAT(load.End(),
              ElementsAre(Pair("OK", 2 * kRequests), Pair("UNAUTHENTICATED", kRequests)));
  EXPECT_LT(PeakMib(portal().id()), before + 30);
}

TEST_F(MemoryTest, LargeRequestsToAMethodThatTakesNoneAreBoundedAndCancelNoOtherCall) {
  const std::string token = NewUser(v1::ROLE_OWNER);
  v1::GetAppRequest request;
  request.set_name(LargeText());
  const std::string bytes = request.SerializeAsString();

  Load load(2 * kRequests, Times::kOnce, [&](int /*thread*/) {
    return CallAsAStranger(portal(), token, "/serin.v1.AppService/GetApp", bytes);
  });
  Load others(4, Times::kUntilTheEnd, [&](int /*thread*/) { return Try(v1::GetCallerRequest()); });

  EXPECT_THAT(load.End(),
              testing::Each(testing::Key(testing::AnyOf("INVALID_NAME", "OVERLOADED"))));
  EXPECT_THAT(others.End(), ElementsAre(testing::Key("OK")));
}

TEST_F(MemoryTest, ManyCallsWithLargeRepliesTakeTurns) {
  std::vector<std::string> bodies;
  std::string xml = "<all>";
  while (xml.size() < 4'000'000) xml += "<a/>";
  for (int i = 0; i < 4; ++i) {
    const Operator tenant = NewApp();
    tenant.CreateNamespace("large.xml");
    tenant.Import(xml + "</all>", "dev/default/large.xml");
    bodies.push_back(R"({"name":")" + tenant.Name("dev/default/large.xml") + R"("})");
  }

  Load load(100, Times::kOnce, [&](int i) {
    EXPECT_EQ(
        PostJson(portal(), stack().token(), "/serin.v1.DraftService/ExportDraft", bodies[i % 4]),
        200);
    return absl::OkStatus();
  });
}

TEST_F(MemoryTest, UploadsThatStallLoseTheirRoom) {
  const std::string& address = portal().http_address();
  std::vector<files::Descriptor> sockets;
  for (const std::string& token : {NewUser(v1::ROLE_OWNER), NewUser(v1::ROLE_OWNER)}) {
    const std::string head =
        absl::StrCat("POST ", kImport, " HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer ", token,
                     "\r\nContent-Length: ", 32 << 20, "\r\nExpect: 100-continue\r\n\r\n");
    const int socket =
        sockets.emplace_back(ConnectToLoopback(std::stoi(address.substr(address.rfind(':') + 1))))
            .get();
    ASSERT_GT(send(socket, head.data(), head.size(), 0), 0);
    // The invitation shows that it has been given the room.
    std::array<char, 12> answer{};
    ASSERT_GT(recv(socket, answer.data(), answer.size(), MSG_WAITALL), 0);
    ASSERT_EQ(std::string(answer.data(), answer.size()), "HTTP/1.1 100");
  }

  EXPECT_THAT(
      Try<v1::ImportDraftRequest>("name: '$ns' text: 'a=" + std::string(100'000, 'v') + "'"),
      IsOk());
}

TEST_F(MemoryTest, SoAreRequestsOfManyTinyParts) {
  const std::vector<std::string> tokens = Tokens();
  const auto with_edits = [this](int count) {
    v1::EditDraftRequest one;
    one.add_edits();
    std::string bytes = Request<v1::EditDraftRequest>("name: '$ns'").SerializeAsString();
    const std::string edit = one.SerializeAsString();
    for (int i = 0; i < count; ++i) bytes += edit;
    return bytes;
  };
  const std::array requests{with_edits(1'000'000), with_edits(15'000'000)};

  Load load(kRequests, Times::kOnce, [&](int i) {
    return CallAsAStranger(portal(), tokens[i / 2 % tokens.size()],
                           "/serin.v1.DraftService/EditDraft", requests.at(i % 2));
  });

  EXPECT_THAT(load.End(), ElementsAre(Pair("LIMIT_EXCEEDED", kRequests)));
}

TEST_F(MemoryTest, CallersWhoNeverReadTheirRepliesAreDisconnected) {
  Set(LargeValues(1));
  const std::string body = R"({"name":")" + Name() + R"("})";
  const std::string request = absl::StrCat(
      "POST /serin.v1.DraftService/ExportDraft HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer ",
      stack().token(), "\r\nContent-Type: application/json\r\nContent-Length: ", body.size(),
      "\r\n\r\n", body);
  const std::string& address = portal().http_address();
  std::vector<files::Descriptor> sockets;

  for (int i = 0; i < 100; ++i) {
    sockets.push_back(ConnectToLoopback(std::stoi(address.substr(address.rfind(':') + 1))));
    // Twice, since the kernel may take one whole.
    ASSERT_GT(send(sockets.back().get(), (request + request).data(), 2 * request.size(), 0), 0);
    ASSERT_TRUE(Eventually([&] { return Metric(portal(), kSlowReaders) >= i - 20; }));
  }
}

TEST_F(MemoryTest, StalledReadersOfOldReleasesDoNotKeepThemInAReplica) {
  const WatchClient& healthy = ConnectTo(replica());
  std::deque<StalledReader> stalled;
  for (int version = 1; version <= 40; ++version) {
    Release(LargeValues(version));
    healthy.WaitFor("key0", LargeValues(version).at("key0"));
    stalled.emplace_back(replica().address(), replica().http_address(), app());
  }

  EXPECT_TRUE(Eventually([&] { return ResidentMib(replica().id()) < 160; }))
      << ResidentMib(replica().id());
  EXPECT_GT(Metric(replica(), kSlowReaders), 0);
}

TEST_F(MemoryTest, SlowReadersOfWhatIsCurrentAreLeftAlone) {
  std::deque<StalledReader> stalled;
  for (int i = 0; i < 20; ++i) {
    const Operator tenant = NewApp();
    tenant.Release(LargeValues(1));
    Must(ServedBy(replica(), LatestRevision(), "app: '" + tenant.app() + "'"));
    stalled.emplace_back(replica().address(), replica().http_address(), tenant.app());
  }

  EXPECT_TRUE(Eventually([&] { return StatusOfReplica(replica()).streams == 20; }));
  EXPECT_EQ(Metric(replica(), kSlowReaders), 0);
}

TEST_F(MemoryTest, BranchesWithTheLargestRulesCanBeListed) {
  for (int branch = 0; branch < 16; ++branch) {
    const std::string place = absl::StrCat("@b", branch);
    CreateBranch(place);
    auto request = Request<v1::SetBranchRulesRequest>("name: '" + Name(place) + "'");
    v1::Rule& rule = *request.add_rules();
    for (int i = 0; i < 10'000; ++i) rule.add_client_ids(absl::StrCat(i, std::string(250, 'c')));
    Must(Try(request));
  }

  EXPECT_EQ(Out("serin branch list " + app() + "/dev --json | grep -o branches/b | wc -l"), "16\n");
}

}  // namespace
}  // namespace serin::test
