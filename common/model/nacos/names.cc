#include "common/model/nacos/names.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/format.h"
#include "common/model/limits.h"
#include "common/model/registry/names.h"
#include "common/model/resolution/directory.h"

namespace serin::nacos {
namespace {

constexpr absl::string_view kPropertiesEnding = ".properties";

absl::StatusOr<std::string> PartOfName(absl::string_view what, absl::string_view text,
                                       absl::string_view otherwise, size_t longest_bytes) {
  RETURN_IF_ERROR(limits::CheckLength(what, text, longest_bytes));
  if (std::ranges::any_of(text, absl::ascii_iscntrl))
    return Error(reasons::kInvalidName, what, " ", Quote(text), " has a control character");
  if (text.empty() && otherwise.empty()) return Error(reasons::kInvalidName, what, " is missing");
  return std::string(text.empty() ? otherwise : text);
}

// Parsing drops blanks and endings, which would make two names one.
std::optional<Id> SpelledExactly(IdKind kind, absl::string_view text) {
  const absl::StatusOr<Id> id = Id::Parse(kind, text);
  return id.ok() && id->str() == text ? std::optional(*id) : std::nullopt;
}

std::string CleanedWithHash(absl::string_view text, size_t longest, absl::string_view hashed) {
  constexpr size_t kHashBytes = 4;
  std::string id;
  for (const char c : text) {
    const bool is_legal = absl::ascii_isalnum(c) || c == '_' || (c == '.' && !id.empty());
    if (is_legal || (!id.empty() && id.back() != '-')) id += is_legal ? c : '-';
  }
  id.resize(std::min(id.size(), longest));
  if (!id.empty() && id.back() != '-') id += '-';
  return id + absl::BytesToHexString(crypto::Sha256(hashed).substr(0, kHashBytes));
}

// Leaves room for the hash in an app's or a cluster's id.
constexpr size_t kLongestStem = 55;

}  // namespace

absl::StatusOr<ConfigName> ConfigName::From(absl::string_view tenant, absl::string_view group,
                                            absl::string_view data_id) {
  // Nacos allows 128 and 256 characters, which older versions let be any letters. The three
  // together must fit in an entry of a PostgreSQL index.
  constexpr size_t kShortBytes = 512;
  constexpr size_t kLongBytes = 1024;
  ConfigName name;
  ASSIGN_OR_RETURN(name.tenant, PartOfName("the tenant", tenant, kPublicTenant, kShortBytes));
  ASSIGN_OR_RETURN(name.group,
                   PartOfName("the group", group, registry::kDefaultGroup, kShortBytes));
  ASSIGN_OR_RETURN(name.data_id, PartOfName("the dataId", data_id, "", kLongBytes));
  return name;
}

absl::StatusOr<ConfigName> ConfigName::From(const v1::NacosName& name) {
  return From(name.tenant(), name.group(), name.data_id());
}

v1::NacosName ConfigName::ToProto() const {
  v1::NacosName name;
  name.set_tenant(tenant);
  name.set_group(group);
  name.set_data_id(data_id);
  return name;
}

std::string ConfigName::Describe() const {
  return absl::StrCat(Quote(data_id), " of group ", Quote(group), " in tenant ", Quote(tenant));
}

std::string Target::key() const { return Directory::Key(app, cluster, ns); }

std::string Target::spelled_key() const {
  return absl::StrCat(app.str(), "/", cluster.str(), "/", ns.str());
}

std::optional<Id> AppFor(absl::string_view group) { return SpelledExactly(IdKind::kApp, group); }

std::optional<Id> ClusterFor(absl::string_view tenant) {
  if (tenant == kPublicTenant) return DefaultCluster();
  const std::optional<Id> cluster = SpelledExactly(IdKind::kCluster, tenant);
  return cluster == DefaultCluster() ? std::nullopt : cluster;
}

std::optional<Id> NamespaceFor(absl::string_view data_id) {
  if (absl::ConsumeSuffix(&data_id, kPropertiesEnding)) {
    if (FormatOf(data_id) != Format::kProperties) return std::nullopt;
    return SpelledExactly(IdKind::kNamespace, data_id);
  }
  const bool names_a_format = FormatOf(data_id) != Format::kProperties;
  return SpelledExactly(IdKind::kNamespace, absl::StrCat(data_id, names_a_format ? "" : ".txt"));
}

Id DistinctApp(absl::string_view group) { return Id(CleanedWithHash(group, kLongestStem, group)); }

Id DistinctCluster(absl::string_view tenant) {
  return Id(CleanedWithHash(tenant, kLongestStem, tenant));
}

Id DistinctNamespace(const ConfigName& name) {
  constexpr size_t kLongestNamespaceStem = 110;
  absl::string_view stem = name.data_id;
  absl::string_view ending = ".txt";
  if (absl::ConsumeSuffix(&stem, kPropertiesEnding)) {
    ending = "";
  } else if (FormatOf(stem) != Format::kProperties) {
    ending = stem.substr(stem.rfind('.'));
    stem.remove_suffix(ending.size());
  }
  const std::string hashed = absl::StrCat(name.group, "\n", name.data_id);
  return Id(absl::StrCat(CleanedWithHash(stem, kLongestNamespaceStem, hashed), ending));
}

}  // namespace serin::nacos
