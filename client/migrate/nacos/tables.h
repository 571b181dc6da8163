#pragma once

#include <map>
#include <string>
#include <vector>

#include "client/migrate/mysql.h"
#include "client/migrate/nacos/data.h"

// Finds the rows of each config in Nacos's tables, without reading their texts.
namespace serin::cli {

inline constexpr const char* kNacosMainTable = "config_info";
inline constexpr const char* kNacosHistoryTable = "his_config_info";

// The default tenant is '' in Nacos 2 and `public` in Nacos 3, which copies each row to the other.
struct MainRow {
  int64_t id = 0;
  // As the row spells it.
  std::string tenant;
  bool is_copy = false;
};

struct GrayRow {
  std::string table;
  int64_t id = 0;
  // A comma list. If it is empty, the row is for a tag.
  std::string ips;
  std::string tag;
  bool is_copy = false;
};

struct HistoryRow {
  int64_t nid = 0;
  std::string tenant;
  // `I`, `U` or `D`.
  char operation = 0;
  size_t bytes = 0;
};

struct ConfigRows {
  // Up to two, and the one to serve first.
  std::vector<MainRow> main;
  // The one by address first, and then by age.
  std::vector<GrayRow> grays;
  // Oldest first, and only of the main text.
  std::vector<HistoryRow> history;
};

struct NacosTables {
  static absl::StatusOr<NacosTables> Index(const MySql& database, const Warn& warn);

  std::map<nacos::ConfigName, NacosListing> configs;
  std::map<nacos::ConfigName, ConfigRows> rows;
  std::map<std::string, std::string> tenants;
};

}  // namespace serin::cli
