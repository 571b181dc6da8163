// How long `serin migrate apollo` takes for 1,000 apps of 10 namespaces, and how much memory.

#include <iostream>

#include "absl/time/clock.h"
#include "nlohmann/json.hpp"

#include "tests/e2e/apollo/zip_file.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class MigrationBench : public PrivateStackTest {
 protected:
  static constexpr int kApps = 1000;
  static constexpr int kNamespacesPerApp = 10;
  static constexpr int kKeys = 20;

  void WriteExport(size_t value_bytes) const {
    ZipEntries entries;
    for (int i = 0; i < kApps * kNamespacesPerApp; ++i) {
      const std::string app = absl::StrCat("app-", i / kNamespacesPerApp);
      const std::string ns = absl::StrCat("ns-", i % kNamespacesPerApp);
      if (i % kNamespacesPerApp == 0)
        entries.emplace_back(absl::StrCat("ada/", app, "/app.metadata"),
                             nlohmann::json{{"appId", app}}.dump());
      entries.emplace_back(absl::StrCat(app, "+", ns, ".appnamespace.metadata"),
                           nlohmann::json{{"appId", app}, {"name", ns}}.dump());
      nlohmann::json items;
      for (int key = 0; key < kKeys; ++key) {
        items.push_back({{"key", absl::StrCat("key.", key)},
                         {"value", std::string(value_bytes, 'v')},
                         {"comment", "What it is for"},
                         {"lineNum", key + 1}});
      }
      entries.emplace_back(absl::StrCat("ada/", app, "/DEV/", app, "+default+", ns, ".properties"),
                           items.dump());
    }
    WriteZip(scratch() / "export.zip", entries);
  }

  void Measure(const std::string& what, const std::string& options, int drafts) const {
    Program migration({"bash", "-c",
                       "exec /usr/bin/time -o used -f '%e s, at most %M KiB' serin migrate apollo "
                       "export.zip --json " +
                           options},
                      AsUser());
    const absl::Time start = absl::Now();
    const Outcome outcome = migration.Wait(absl::Minutes(15));
    EXPECT_LT(absl::Now() - start, absl::Minutes(2));
    ASSERT_EQ(outcome.exit_code, 0) << outcome;
    EXPECT_EQ(nlohmann::json::parse(outcome.out).at("changes").value("draft", 0), drafts);
    std::cout << what << ": " << Bash("cat used").out << "  the admin service: "
              << Bash(absl::StrCat("grep VmHWM /proc/", admin().id(), "/status")).out;
  }
};

TEST_F(MigrationBench, ValuesOf50Bytes) {
  WriteExport(50);
  Measure("Drafts", "", kApps * kNamespacesPerApp);
  Measure("Again, with nothing to change", "", 0);
}

TEST_F(MigrationBench, ValuesOf500Bytes) {
  WriteExport(500);
  Measure("Drafts", "", kApps * kNamespacesPerApp);
}

TEST_F(MigrationBench, ValuesOf50BytesPublished) {
  WriteExport(50);
  Measure("Drafts and releases", "--publish", kApps * kNamespacesPerApp);
}

}  // namespace
}  // namespace serin::test
