#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/migrate/import_batcher.h"
#include "common/model/nacos/names.h"

// Nacos's data, from an export or from its database.
namespace serin::cli {

using Warn = ImportBatcher::WarningHandler;

// A text that a config has or had. A blank one stands for no config.
struct NacosVersion {
  std::string text;
  // Each is empty if Nacos does not know.
  std::string author;
  std::optional<absl::Time> time;
  // Whether the text is ciphertext, which is of no use without the key that Nacos keeps beside it.
  bool has_data_key = false;
};

// For the clients at some addresses, or else for those with a tag.
struct NacosGray {
  std::vector<std::string> ips;
  std::string tag;
  NacosVersion version;
};

struct NacosConfig {
  const NacosVersion& current() const { return versions.back(); }

  // Oldest first, and never empty.
  std::vector<NacosVersion> versions;
  // Where several pick a client, the first wins.
  std::vector<NacosGray> grays;
};

struct NacosListing {
  std::string app_name;
  std::string description;
  // Whether only its history is left.
  bool is_deleted = false;
};

// Each reading gives the same.
class NacosData {
 public:
  virtual ~NacosData() = default;

  virtual const std::map<nacos::ConfigName, NacosListing>& configs() const = 0;
  // By their ids, with the names that the console shows if those are known.
  virtual std::map<std::string, std::string> tenants() const = 0;
  // DATA_LOSS or INVALID_TEXT if a text that is served cannot be trusted.
  virtual absl::StatusOr<NacosConfig> Read(const nacos::ConfigName& name, bool with_history,
                                           const Warn& warn) const = 0;
  // Without their `parent`. Unset if this kind of data has none.
  virtual absl::StatusOr<std::optional<std::vector<v1::ImportedNacosUser>>> ReadUsers(
      const Warn& warn) const = 0;
};

// Opens either kind of export, which does not say whose it is.
absl::StatusOr<std::unique_ptr<NacosData>> OpenNacosExport(const std::string& path,
                                                           const std::string& tenant,
                                                           const Warn& warn);

struct NacosDatabaseOptions {
  std::string url;
  // Of the times in it. Without one the URL's is taken, or else the server's.
  std::string time_zone;
  bool checks_md5 = true;
};

absl::StatusOr<std::unique_ptr<NacosData>> OpenNacosDatabase(const NacosDatabaseOptions& options,
                                                             const Warn& warn);

}  // namespace serin::cli
