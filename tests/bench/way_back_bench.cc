// How long a rollback takes while another tenant is noisy: from the call until a watching client
// has the earlier release.

#include <deque>
#include <iostream>

#include "serin/v1/gates.pb.h"
#include "tests/bench/timings.h"
#include "tests/e2e/production/production_test.h"
#include "tests/support/http_receiver.h"
#include "tests/support/loads.h"

namespace serin::test {
namespace {

class WayBack : public ProductionTest {
 protected:
  static constexpr int kRollbacks = 20;

  void SetUp() override {
    ProductionTest::SetUp();
    for (int i = 0; i <= 2 * kRollbacks; ++i) Release({{"n", absl::StrCat(i)}});
    client_ = &Connect();
    noisy_.emplace(NewApp());
    noisy_token_ = noisy_->NewUser(v1::ROLE_OWNER);
    quiet_ = Time();
  }

  Operator noisy() const { return noisy_->As(noisy_token_); }
  const std::string& noisy_token() const { return noisy_token_; }

  void Measure() {
    const std::vector<absl::Duration> loaded = Time();
    std::cout << "  quiet:      " << Summary(quiet_) << "\n  under load: " << Summary(loaded)
              << "\n  peak MiB:   portal " << PeakMib(portal().id()) << ", admin "
              << PeakMib(admin().id()) << ", replica " << PeakMib(replica().id()) << "\n";
    EXPECT_LE(std::ranges::max(loaded),
              std::max(absl::Milliseconds(250), 3 * std::ranges::max(quiet_)));
    EXPECT_LT(std::max(PeakMib(portal().id()), PeakMib(admin().id())), kMostServiceMib);
  }

  void MeasureUnder(int threads, const Load::Job& job) {
    Load load(threads, Load::Times::kUntilTheEnd, job);
    WaitUntil("the load is under way", [&] { return load.done() >= 4; });
    Measure();
  }

  std::string LargeImport() const {
    auto request = noisy().Request<v1::ImportDraftRequest>("name: '$ns'");
    request.set_text("a=" + std::string(size_t{30} << 20, 'v'));
    return request.SerializeAsString();
  }

  static constexpr const char* kImportPath = "/serin.v1.DraftService/ImportDraft";

 private:
  std::vector<absl::Duration> Time() {
    std::vector<absl::Duration> timings;
    for (int i = 0; i < kRollbacks; ++i) {
      // To sample the load over some seconds.
      absl::SleepFor(absl::Milliseconds(100));
      const absl::Time start = absl::Now();
      Rollback();
      client_->WaitFor("n", absl::StrCat(--current_));
      timings.push_back(absl::Now() - start);
    }
    return timings;
  }

  const WatchClient* client_ = nullptr;
  std::optional<Operator> noisy_;
  std::string noisy_token_;
  int current_ = 2 * kRollbacks;
  std::vector<absl::Duration> quiet_;
};

TEST_F(WayBack, GatesAtAnEndpointThatHangs) {
  HttpReceiver prometheus;
  prometheus.Hold();
  Out("serin endpoint create slow " + prometheus.url() + " --on " + noisy().app());
  Load gates(96, Load::Times::kUntilTheEnd, [tenant = noisy()](int i) {
    return tenant.Try<v1::CreateGateRequest>(
        absl::StrCat("parent: 'apps/$app' gate_id: 'g", i,
                     "' gate { kind: KIND_PROMETHEUS endpoint: 'slow' query: 'up' max: 1 }"));
  });
  prometheus.WaitFor(96);
  Measure();
  prometheus.Release();
}

TEST_F(WayBack, PublishesOfOneLargeNamespace) {
  noisy().Release(LargeValues(0));
  MeasureUnder(64, [tenant = noisy()](int i) {
    RETURN_IF_ERROR(tenant.Try<v1::EditDraftRequest>(
        absl::StrCat("name: '$ns' edits { set { key: 'job' value: '", i, "' } }")));
    return tenant.Try<v1::PublishRequest>("name: '$ns' even_if_unchanged: true");
  });
}

TEST_F(WayBack, LargeRequests) {
  const std::string bytes = LargeImport();
  MeasureUnder(16, [&](int /*thread*/) {
    return CallAsAStranger(portal(), noisy_token(), kImportPath, bytes);
  });
}

TEST_F(WayBack, LargeRequestsWithAnUnknownToken) {
  const std::string bytes = LargeImport();
  MeasureUnder(
      16, [&](int /*thread*/) { return CallAsAStranger(portal(), "unknown", kImportPath, bytes); });
}

TEST_F(WayBack, StalledReadersOfLargeReleases) {
  std::deque<StalledReader> readers;
  for (int i = 0; i < 40; ++i) {
    Must(ServedBy(replica(), noisy().Release(LargeValues(i)).revision()));
    readers.emplace_back(replica().address(), replica().http_address(), noisy().app());
  }
  Measure();
}

TEST_F(WayBack, RefusedCalls) {
  MeasureUnder(16, [stranger = As(noisy_token())](int /*thread*/) {
    return stranger.Try<v1::PublishRequest>("name: '$ns'");
  });
}

TEST_F(WayBack, PostgresHasNoFreeConnection) {
  Database().Run(
      "CREATE ROLE limited LOGIN BYPASSRLS PASSWORD 'limited' CONNECTION LIMIT 4; GRANT ALL ON "
      "SCHEMA public TO limited;"
      "GRANT ALL ON ALL TABLES IN SCHEMA public TO limited; GRANT ALL ON ALL SEQUENCES IN SCHEMA "
      "public TO limited");
  RestartWith(admin(),
              {"--database_url=postgresql://limited:limited@" + postgres().address() + "/serin"});
  StartAll();
  MeasureUnder(200, [tenant = noisy()](int i) {
    return tenant.Try<v1::EditDraftRequest>(
        absl::StrCat("name: '$ns' edits { set { key: 'job' value: '", i, "' } }"));
  });
}

}  // namespace
}  // namespace serin::test
