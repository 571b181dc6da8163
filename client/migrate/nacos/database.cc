// The texts in Nacos's database.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "client/migrate/nacos/accounts.h"
#include "client/migrate/nacos/content.h"
#include "client/migrate/nacos/history.h"
#include "client/migrate/nacos/tables.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/model/nacos/text.h"
#include "common/model/resolution/ip_address.h"

namespace serin::cli {
namespace {

// As Java takes it: `Asia/Shanghai`, `+08:00` or `GMT+8`.
absl::StatusOr<absl::TimeZone> ZoneNamed(const std::string& name) {
  absl::string_view offset = name;
  if (!absl::ConsumePrefix(&offset, "GMT")) absl::ConsumePrefix(&offset, "UTC");
  const int sign = absl::StartsWith(offset, "-") ? -1 : 1;
  if (absl::ConsumePrefix(&offset, "+") || absl::ConsumePrefix(&offset, "-")) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(offset, ':');
    unsigned hours = 0;
    unsigned minutes = 0;
    if (absl::SimpleAtoi(parts.first, &hours) && hours < 24 &&
        absl::SimpleAtoi("0" + parts.second, &minutes) && minutes < 60)
      return absl::FixedTimeZone(sign * static_cast<int>((hours * 60) + minutes) * 60);
  } else if (absl::TimeZone zone; absl::LoadTimeZone(name, &zone)) {
    return zone;
  }
  return Error(reasons::kInvalidField, Quote(name),
               " is not a time zone; give --time-zone like Asia/Shanghai or +08:00");
}

class NacosDatabase final : public NacosData {
 public:
  NacosDatabase(MySql database, NacosTables tables, std::optional<absl::TimeZone> zone,
                bool checks_md5)
      : database_(std::move(database)),
        tables_(std::move(tables)),
        zone_(zone),
        checks_md5_(checks_md5) {}

  const std::map<nacos::ConfigName, NacosListing>& configs() const override {
    return tables_.configs;
  }
  std::map<std::string, std::string> tenants() const override { return tables_.tenants; }

  absl::StatusOr<NacosConfig> Read(const nacos::ConfigName& name, bool with_history,
                                   const Warn& warn) const override {
    const ConfigRows& rows = tables_.rows.at(name);
    ASSIGN_OR_RETURN(NacosVersion current, ReadMain(name, rows.main, warn));
    std::vector<NacosChange> changes;
    if (with_history) {
      ASSIGN_OR_RETURN(changes, ReadChanges(name, rows, warn));
    }
    NacosConfig config{.versions = VersionsOf(std::move(changes), std::move(current))};
    for (const GrayRow& row : rows.grays) {
      NacosGray gray{.ips = AddressesIn(name, row.ips, warn), .tag = row.tag};
      if (gray.ips.empty() && gray.tag.empty()) continue;
      ASSIGN_OR_RETURN(gray.version, ReadServed(row.table, row.id));
      config.grays.push_back(std::move(gray));
    }
    return config;
  }

  absl::StatusOr<std::optional<std::vector<v1::ImportedNacosUser>>> ReadUsers(
      const Warn& warn) const override {
    return ReadNacosUsers(database_, warn);
  }

 private:
  static std::vector<std::string> AddressesIn(const nacos::ConfigName& name,
                                              const std::string& list, const Warn& warn) {
    std::vector<std::string> addresses;
    std::vector<std::string> others;
    for (absl::string_view text : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
      text = absl::StripAsciiWhitespace(text);
      (IpAddress::Parse(text).ok() ? addresses : others).emplace_back(text);
    }
    if (!others.empty()) {
      warn(absl::StrCat("the beta of ", name.Describe(),
                        " loses what is no IP address: ", QuoteSome(others)));
    }
    return addresses;
  }

  // Columns vary with Nacos's version, so it takes those that there are.
  absl::StatusOr<std::vector<MySqlRow>> Select(absl::string_view table,
                                               absl::string_view condition) const {
    return database_.Query(absl::StrCat(
        "SELECT *, CONVERT_TZ(gmt_modified, @@global.time_zone, '+00:00') AS utc_modified FROM ",
        table, " WHERE ", condition));
  }

  NacosVersion VersionIn(const MySqlRow& row) const {
    const int64_t seconds = row.Time(zone_ ? "gmt_modified" : "utc_modified").seconds();
    NacosVersion version{.text = row.Text("content"),
                         .author = row.Text("src_user"),
                         .has_data_key = !row.Text("encrypted_data_key").empty()};
    if (seconds > 0) {
      version.time =
          absl::FromCivil(absl::CivilSecond(1970) + seconds, zone_.value_or(absl::UTCTimeZone()));
    }
    return version;
  }

  absl::StatusOr<NacosVersion> ReadServed(const std::string& table, int64_t id) const {
    ASSIGN_OR_RETURN(const auto rows, Select(table, absl::StrCat("id = ", id)));
    if (rows.empty()) return absl::DataLossError("its row has gone from " + table);
    NacosVersion version = VersionIn(rows.front());
    RETURN_IF_ERROR(DecodeNacosText(version.text).status());
    const std::string md5 = absl::AsciiStrToLower(rows.front().Text("md5"));
    if (checks_md5_ && !md5.empty() && !version.text.empty() && md5 != nacos::Md5Of(version.text)) {
      return absl::DataLossError(absl::StrCat(
          "its text in ", table, " does not have the md5 beside it, so the table's character set ",
          "has garbled it, or it was edited by SQL; if the text is right, add --ignore-md5"));
    }
    return version;
  }

  absl::StatusOr<NacosVersion> ReadMain(const nacos::ConfigName& name,
                                        const std::vector<MainRow>& rows, const Warn& warn) const {
    if (rows.empty()) return NacosVersion();
    ASSIGN_OR_RETURN(NacosVersion version, ReadServed(kNacosMainTable, rows.front().id));
    if (rows.size() == 1) return version;
    ASSIGN_OR_RETURN(const auto other,
                     Select(kNacosMainTable, absl::StrCat("id = ", rows.back().id)));
    if (!other.empty() && other.front().Text("content") != version.text) {
      warn(absl::StrCat(name.Describe(), " has one text under the tenant ",
                        Quote(rows.front().tenant), " and another under ",
                        Quote(rows.back().tenant),
                        ". Both are one tenant here, and get the first, which is ",
                        rows.back().is_copy ? "the original" : "the later"));
    }
    return version;
  }

  // The latest that fit in a migration.
  absl::StatusOr<std::vector<NacosChange>> ReadChanges(const nacos::ConfigName& name,
                                                       const ConfigRows& rows,
                                                       const Warn& warn) const {
    // Nacos 2 keeps the two spellings apart, each with a history of its own.
    const bool are_two = rows.main.size() > 1 && !rows.main.back().is_copy;
    std::vector<int64_t> ids;
    size_t bytes = 0;
    for (auto row = rows.history.rbegin(); row != rows.history.rend(); ++row) {
      if (are_two && row->tenant != rows.main.front().tenant) continue;
      bytes += row->bytes;
      if (ids.size() + 1 >= limits::kMigratedReleases || bytes > limits::kMigratedReleaseBytes) {
        warn(absl::StrCat(name.Describe(), " has more history than fits, so only its last ",
                          ids.size(), " changes come"));
        break;
      }
      ids.push_back(row->nid);
    }
    std::vector<NacosChange> changes;
    if (ids.empty()) return changes;
    ASSIGN_OR_RETURN(const auto found,
                     Select(kNacosHistoryTable,
                            absl::StrCat("nid IN (", absl::StrJoin(ids, ","), ") ORDER BY nid")));
    for (const MySqlRow& row : found) changes.push_back({row.Text("op_type")[0], VersionIn(row)});
    return changes;
  }

  MySql database_;
  NacosTables tables_;
  std::optional<absl::TimeZone> zone_;
  bool checks_md5_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<NacosData>> OpenNacosDatabase(const NacosDatabaseOptions& options,
                                                             const Warn& warn) {
  ASSIGN_OR_RETURN(const MySqlAddress address, MySqlAddress::Parse(options.url));
  std::optional<absl::TimeZone> zone;
  if (const std::string& name = options.time_zone.empty() ? address.time_zone : options.time_zone;
      !name.empty()) {
    ASSIGN_OR_RETURN(zone, ZoneNamed(name));
  }
  ASSIGN_OR_RETURN(MySql database, MySql::Open(address));
  ASSIGN_OR_RETURN(NacosTables tables, NacosTables::Index(database, warn));
  return std::make_unique<NacosDatabase>(std::move(database), std::move(tables), zone,
                                         options.checks_md5);
}

}  // namespace serin::cli
