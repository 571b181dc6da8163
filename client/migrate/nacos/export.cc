// An export of Nacos's: an entry GROUP/DATAID for each config, and one of two files about them.

#include <algorithm>
#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "client/migrate/archive.h"
#include "client/migrate/nacos/content.h"
#include "client/migrate/nacos/data.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/formats/document.h"

namespace serin::cli {
namespace {

constexpr absl::string_view kFirstMetaFile = ".meta.yml";
constexpr absl::string_view kSecondMetaFile = ".metadata.yml";

const Tree* MemberOf(const Tree& mapping, absl::string_view key) {
  for (const auto& [name, value] : mapping.members) {
    if (name == key) return value.get();
  }
  return nullptr;
}

std::string ScalarOf(const Tree& mapping, absl::string_view key) {
  const Tree* member = MemberOf(mapping, key);
  return member == nullptr ? "" : member->scalar;
}

using ExportPath = std::vector<std::string>;

bool IsMetaFile(const ExportPath& path) {
  return path.back() == kFirstMetaFile || path.back() == kSecondMetaFile;
}

bool IsInFolder(const ExportPath& path, const ExportPath& folder) {
  return path.size() > folder.size() && std::equal(folder.begin(), folder.end(), path.begin());
}

// The folder around an export that has been unpacked and packed again. Empty if there is none.
ExportPath EnclosingFolder(const std::map<size_t, ExportPath>& files) {
  if (files.empty()) return {};
  const auto paths = std::views::values(files);
  const ExportPath* meta_file = nullptr;
  for (const ExportPath& path : paths) {
    if (IsMetaFile(path) && (meta_file == nullptr || path.size() < meta_file->size()))
      meta_file = &path;
  }
  if (meta_file != nullptr) {
    ExportPath folder(meta_file->begin(), meta_file->end() - 1);
    const auto is_config = [&folder](const ExportPath& path) {
      return IsInFolder(path, folder) && path.size() == folder.size() + 2;
    };
    if (std::ranges::any_of(paths, is_config)) return folder;
  }
  ExportPath folder = paths.front();
  for (const ExportPath& path : paths) {
    while (!folder.empty() && (!IsInFolder(path, folder) || path.size() < folder.size() + 2))
      folder.pop_back();
  }
  return folder;
}

class NacosExport final : public NacosData {
 public:
  NacosExport(Archive archive, std::string tenant)
      : archive_(std::move(archive)), tenant_(std::move(tenant)) {}

  absl::Status Index(const Warn& warn) {
    std::map<std::string, size_t> meta_files;
    std::vector<std::string> strays;
    std::map<size_t, ExportPath> files;
    for (size_t entry = 0; entry < archive_.size(); ++entry) {
      if (!archive_.IsJunk(entry)) files[entry] = archive_.PathOf(entry);
    }
    const ExportPath folder = EnclosingFolder(files);
    for (const auto& [entry, path] : files) {
      const size_t depth = IsInFolder(path, folder) ? path.size() - folder.size() : 0;
      if (depth == 1 && IsMetaFile(path)) {
        meta_files[path.back()] = entry;
      } else if (depth == 2 && !path[folder.size()].empty()) {
        RETURN_IF_ERROR(
            Prefixed(Quote(archive_.NameOf(entry)), Add(path[folder.size()], path.back(), entry)));
      } else {
        strays.push_back(archive_.NameOf(entry));
      }
    }
    if (configs_.empty())
      return Error(reasons::kInvalidField, "it has no entry GROUP/DATAID, as Nacos's exports do");
    if (!strays.empty()) warn("these are not GROUP/DATAID, and are left out: " + QuoteSome(strays));
    for (const auto& [path, entry] : meta_files) {
      ASSIGN_OR_RETURN(const std::string bytes, archive_.Read(entry));
      const absl::StatusOr<std::string> text = DecodeNacosText(bytes);
      RETURN_IF_ERROR(Prefixed(path, text.status()));
      if (path == kFirstMetaFile) ReadAppNames(*text);
      if (path == kSecondMetaFile) RETURN_IF_ERROR(Prefixed(path, ReadMetadata(*text, warn)));
    }
    return absl::OkStatus();
  }

  const std::map<nacos::ConfigName, NacosListing>& configs() const override { return configs_; }
  std::map<std::string, std::string> tenants() const override { return {{tenant_, ""}}; }

  absl::StatusOr<NacosConfig> Read(const nacos::ConfigName& name, bool /*with_history*/,
                                   const Warn& warn) const override {
    ASSIGN_OR_RETURN(std::string text, archive_.Read(entries_.at(name)));
    RETURN_IF_ERROR(DecodeNacosText(text).status());
    if (absl::StartsWith(name.data_id, "cipher-")) {
      warn(absl::StrCat(name.Describe(), " is served as the export has it: in clear if Nacos has ",
                        "the encryption plug-in, and otherwise perhaps as ciphertext that no ",
                        "client can decrypt. Look at it, and mark it as secret"));
    }
    return NacosConfig{.versions = {{.text = std::move(text)}}};
  }

  absl::StatusOr<std::optional<std::vector<v1::ImportedNacosUser>>> ReadUsers(
      const Warn& /*warn*/) const override {
    return std::nullopt;
  }

 private:
  absl::Status Add(const std::string& group, const std::string& data_id, size_t entry) {
    RETURN_IF_ERROR(DecodeNacosText(group + data_id).status());
    ASSIGN_OR_RETURN(const auto name, nacos::ConfigName::From(tenant_, group, data_id));
    if (!entries_.emplace(name, entry).second)
      return Error(reasons::kInvalidField, "it is there twice");
    configs_.try_emplace(name);
    return absl::OkStatus();
  }

  // Lines such as `DEFAULT_GROUP.orders~yaml.app=shop`. A group may have dots too, so a key cannot
  // be split, and is made from each config's name instead.
  void ReadAppNames(const std::string& text) {
    std::map<std::string, std::string> values;
    for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n")))
      values.insert(absl::StrSplit(line, absl::MaxSplits('=', 1)));
    for (auto& [name, listing] : configs_) {
      std::string data_id = name.data_id;
      if (const size_t dot = data_id.rfind('.'); dot != std::string::npos) data_id[dot] = '~';
      listing.app_name = values[absl::StrCat(name.group, ".", data_id, ".app")];
    }
  }

  // Nacos itself imports only what is both listed and present.
  absl::Status ReadMetadata(const std::string& text, const Warn& warn) {
    ASSIGN_OR_RETURN(const Tree::Ref document, ReadDocument(Format::kYaml, text));
    const Tree* list = MemberOf(*document, "metadata");
    if (list == nullptr || list->kind != Tree::Kind::kList)
      return Error(reasons::kInvalidField, "it has no list `metadata`");
    std::map<nacos::ConfigName, NacosListing> listed;
    for (const Tree::Ref& item : list->items) {
      ASSIGN_OR_RETURN(const auto name, nacos::ConfigName::From(tenant_, ScalarOf(*item, "group"),
                                                                ScalarOf(*item, "dataId")));
      if (configs_.contains(name)) {
        listed[name] = {ScalarOf(*item, "appName"), ScalarOf(*item, "desc")};
      } else {
        warn(name.Describe() + " is listed in the export, but its text is not there");
      }
    }
    for (const auto& [name, listing] : configs_) {
      if (!listed.contains(name))
        warn(absl::StrCat(name.Describe(), " is left out, since ", kSecondMetaFile, " lacks it"));
    }
    configs_ = std::move(listed);
    return absl::OkStatus();
  }

  Archive archive_;
  std::string tenant_;
  std::map<nacos::ConfigName, NacosListing> configs_;
  std::map<nacos::ConfigName, size_t> entries_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<NacosData>> OpenNacosExport(const std::string& path,
                                                           const std::string& tenant,
                                                           const Warn& warn) {
  absl::StatusOr<Archive> archive = Archive::Open(path);
  RETURN_IF_ERROR(Prefixed(Quote(path), archive.status()));
  const auto is_legal = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; };
  if (!std::ranges::all_of(tenant, is_legal)) {
    warn(absl::StrCat("the tenant ", Quote(tenant), " is not an id that Nacos allows; clients ask ",
                      "by a namespace's id, and not by the name that the console shows"));
  }
  auto data = std::make_unique<NacosExport>(*std::move(archive), tenant);
  RETURN_IF_ERROR(Prefixed(Quote(path), data->Index(warn)));
  return data;
}

}  // namespace serin::cli
