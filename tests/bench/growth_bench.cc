// The same work at a usual size and at ten times it.

#include <iostream>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "common/base/files.h"
#include "serin/client/v1/discovery.pb.h"
#include "serin/v1/registry.pb.h"
#include "serin/v1/search.pb.h"
#include "tests/bench/rig/installation.h"
#include "tests/support/concurrently.h"
#include "tests/support/replica.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

// Both leave room for noise, and for the caches that the larger size no longer fits.
constexpr Target kFlat{.at_most = 2};
constexpr Target kLinear{.at_most = 15};
constexpr int kCalls = 51;

struct Row {
  std::string work;
  Figure figure;
  Target bound;
};

// For each statement that has run more than twice, the bytes of pages that it read for each call,
// row and write. Five pages count as the least, lest an index that gains a level look like a scan.
std::map<std::string, double> ReadByStatements(const Installation& serin) {
  std::map<std::string, double> bytes;
  for (const auto& row : serin.Database().Run(R"sql(
    SELECT regexp_replace(query, '\s+', ' ', 'g'),
      8192 * greatest(5, sum(shared_blks_hit + shared_blks_read) / sum(calls + rows + wal_records))
    FROM pg_stat_statements GROUP BY 1 HAVING sum(calls) > 2)sql")) {
    bytes[row[0]] = std::stod(row[1]);
  }
  return bytes;
}

// A plan that goes through a whole table reads ten times as much.
void ReportWorstPlan(const std::map<std::string, double>& small,
                     const std::map<std::string, double>& large) {
  const auto growth = [&](const auto& statement) {
    const auto before = small.find(statement.first);
    return before == small.end() ? 0 : statement.second / before->second;
  };
  const auto& [query, bytes] = *std::ranges::max_element(large, {}, growth);
  std::cout << "Of " << large.size()
            << " statements, this one's reads grew most: " << query.substr(0, 200) << "\n";
  ReportGrowth("Data read by the query whose cost grew most", {Unit::kBytes, small.at(query)},
               {Unit::kBytes, bytes}, kFlat);
}

void ReportBoth(const std::string& sizes, int usual,
                absl::FunctionRef<std::vector<Row>(const Installation&, int)> measure,
                Shape shape = {}) {
  const auto at_size = [&](int size) {
    const Installation serin(
        shape, {"--shared_preload_libraries=pg_stat_statements", "--shared_buffers=1GB"});
    serin.Database().Run("CREATE EXTENSION pg_stat_statements");
    std::vector<Row> rows = measure(serin, size);
    return std::pair(std::move(rows), ReadByStatements(serin));
  };
  const auto [small, small_reads] = at_size(usual);
  const auto [large, large_reads] = at_size(10 * usual);
  for (size_t i = 0; i < small.size(); ++i) {
    ReportGrowth(i == 0 ? absl::StrCat("**", sizes, ".** ", small[i].work) : small[i].work,
                 small[i].figure, large[i].figure, small[i].bound);
  }
  ReportWorstPlan(small_reads, large_reads);
}

Figure Timed(int runs, absl::FunctionRef<void()> work) {
  Figure figure;
  for (int run = 0; run < runs; ++run) figure.Time(work);
  return figure;
}

Figure PublishTime(const Installation& serin) {
  Watchers watcher(serin, 1, 1);
  Figure figure;
  for (int run = 0; run < kCalls; ++run) watcher.TimeWrite(figure);
  return figure;
}

Figure ReplicasMemory(const Installation& serin) {
  return {Unit::kBytes, serin.serving().ResidentBytes()};
}

Figure StartTime(const Installation& serin) {
  Figure figure;
  for (int run = 0; run < 3; ++run) {
    serin.replica().Stop();
    figure.Time([&] { OnServersCore([&] { Must(serin.stack().Start()); }); });
  }
  return figure;
}

TEST(Growth, Namespaces) {
  ReportBoth("10,000 namespaces", 10'000, [](const Installation& serin, int count) {
    serin.replica().Stop();
    serin.Database().Run(absl::Substitute(
        Must(files::ReadFile(SERIN_SOURCE_DIR "/tests/bench/many_namespaces.sql")), count));
    // Autovacuum would otherwise do this during the measurements.
    serin.Database().Run("VACUUM ANALYZE");
    serin.Database().Run("CHECKPOINT");
    const Operator last = serin.shop().In(absl::StrCat("app-", count / 10));
    const auto search = [&](const std::string& scope, const std::string& text) {
      return Must(last.Call<v1::SearchKeysResponse, v1::SearchKeysRequest>(
                      absl::Substitute("scope: '$0' text: '$1'", scope, text)))
          .hits_size();
    };
    std::vector<Row> rows{
        {"Search one app",
         Timed(kCalls, [&] { EXPECT_EQ(search("apps/" + last.app(), "key.16"), 10); }), kFlat}};
    // A search of every app runs the same statement on more at a time.
    serin.Database().Run("SELECT pg_stat_statements_reset()");

    rows.push_back({"A replica's start", StartTime(serin), kLinear});
    rows.push_back({"Its memory", ReplicasMemory(serin), kLinear});
    EXPECT_THAT(HttpGet(serin.replica(), "/configs/" + last.app() + "/default/application").body,
                ::testing::HasSubstr("key.16"));
    rows.push_back({"Publish to one watcher", PublishTime(serin), kFlat});
    rows.push_back({"List 100 apps",
                    Timed(kCalls,
                          [&] {
                            EXPECT_EQ(Must(last.Call<v1::ListAppsResponse, v1::ListAppsRequest>(
                                               "page_size: 100"))
                                          .apps_size(),
                                      100);
                          }),
                    kFlat});
    rows.push_back(
        {"List an app's namespaces",
         Timed(kCalls,
               [&] {
                 EXPECT_EQ(Must(last.Call<v1::ListNamespacesResponse, v1::ListNamespacesRequest>(
                                    "parent: 'apps/$app'"))
                               .namespaces_size(),
                           10);
               }),
         kFlat});
    const std::string rare = last.Resolved().at("key.16");
    rows.push_back(
        {"Search every app", Timed(3, [&] { EXPECT_EQ(search("apps/*", rare), 1); }), kLinear});
    return rows;
  });
}

TEST(Growth, History) {
  ReportBoth("100 releases of 100 KiB", 100,
             [](const Installation& serin, int count) {
               const Operator& shop = serin.shop();
               Watchers watcher(serin, 1, 1);
               Figure all;
               for (int release = 0; release < count; ++release) watcher.TimeWrite(all);
               return std::vector<Row>{
                   {"A replica's memory", ReplicasMemory(serin), {.at_most = 1.5}},
                   {"Publish to one watcher", PublishTime(serin), kFlat},
                   {"List the latest 50",
                    Timed(kCalls,
                          [&] {
                            EXPECT_EQ(
                                Must(shop.Call<v1::ListReleasesResponse, v1::ListReleasesRequest>(
                                         "parent: '$ns' page_size: 50"))
                                    .releases_size(),
                                50);
                          }),
                    kFlat},
                   {"Roll back", Timed(kCalls, [&] { shop.Rollback(); }), kFlat}};
             },
             {.keys = 100, .bytes_each = 1024});
}

TEST(Growth, Streams) {
  ReportBoth("10,000 streams, 100 a connection", 10'000, [](const Installation& serin, int count) {
    Watchers watchers(serin, count, count / 100);
    Figure time;
    for (int run = 0; run < 3; ++run) watchers.TimeWrite(time);
    return std::vector<Row>{{"Publish to the last", time, kLinear},
                            {"Memory for each", watchers.memory(), kFlat}};
  });
}

GrpcCall HoldOf(int index) {
  return {"/serin.client.v1.DiscoveryService/Hold",
          Proto<client::v1::HoldRequest>(
              absl::Substitute("service { name: 'orders' } instance { address { ip: '$0' port: 80 "
                               "} metadata { key: 'zone' value: 'eu-west-1a' } }",
                               Installation::AddressOf(index)))
              .SerializeAsString()};
}

TEST(Growth, Instances) {
  ReportBoth("1,000 instances of one service", 1000, [](const Installation& serin, int count) {
    GrpcCrowd holders(serin.address(), 100);
    Figure registering;
    registering.Cost(serin.all(), [&] {
      registering.Time([&] {
        for (int index = 0; index < count; ++index) holders.Start(HoldOf(index));
        holders.Await(count, "");
      });
      holders.Settle();
      return count;
    });

    GrpcCrowd subscriber(serin.address(), 1);
    subscriber.Start(
        {"/serin.client.v1.DiscoveryService/Subscribe",
         Proto<client::v1::QueryRequest>("service { name: 'orders' }").SerializeAsString()});
    subscriber.Await(1, Installation::AddressOf(count - 1));
    Figure updating;
    for (int run = 0; run < 7; ++run) {
      const std::string value = FreshValue();
      subscriber.Settle();
      updating.Time([&] {
        Must(serin.shop().Try<v1::UpdateInstanceRequest>(
            absl::StrCat("name: "
                         "'envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/"
                         "10.0.0.1:80:DEFAULT' "
                         "edit { set { metadata { key: 'mark' value: '",
                         value, "' } } }")));
        subscriber.Await(1, value);
      });
    }
    return std::vector<Row>{{"Register them all", registering, kLinear},
                            {"An update to a subscriber", updating, kLinear}};
  });
}

TEST(Growth, Publishers) {
  ReportBoth("8 publishers at once", 8, [](const Installation& serin, int count) {
    constexpr int kReleases = 400;
    std::vector<Operator> owners;
    for (int index = 0; index < count; ++index) {
      owners.push_back(serin.shop().NewApp());
      owners.back().Release(serin.shop().Resolved());
    }
    Figure rate(Unit::kPerSecond);
    for (int run = 0; run < 3; ++run) {
      rate.Cost(serin.all(), [&] {
        rate.Rate([&] {
          const absl::Time start = absl::Now();
          Concurrently(count, [&](int index) {
            for (int release = 0; release < kReleases / count; ++release)
              EXPECT_FALSE(
                  owners[index].Release({{Installation::Key(0), FreshValue()}}).unchanged());
            return true;
          });
          serin.AwaitReplica();
          return kReleases / absl::ToDoubleSeconds(absl::Now() - start);
        });
        return kReleases;
      });
    }
    return std::vector<Row>{{"Edit and publish", rate, {.at_least = 0.7}}};
  });
}

}  // namespace
}  // namespace serin::test
