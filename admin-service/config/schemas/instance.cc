#include "admin-service/config/schemas/instance.h"

#include <re2/re2.h>

#include <cmath>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"

#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/for_profiles.h"
#include "common/model/files/outline.h"
#include "common/model/files/scalars.h"
#include "common/model/formats/document.h"
#include "common/model/formats/sections.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

using nlohmann::json;

json DecimalIn(const std::string& text) {
  static const LazyRE2 kWhole{R"([-+]?[0-9]+)"};
  static const LazyRE2 kDecimal{R"([-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?)"};
  if (int64_t whole = 0; RE2::FullMatch(text, *kWhole) && absl::SimpleAtoi(text, &whole)) {
    return whole;
  }
  double number = 0;
  const bool is_number = RE2::FullMatch(text, *kDecimal) && absl::SimpleAtod(text, &number);
  return is_number && std::isfinite(number) ? json(number) : json();
}

json PlainScalar(const std::string& text) {
  if (text.empty()) return nullptr;
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  static const LazyRE2 kHex{"0x([0-9a-fA-F]+)"};
  static const LazyRE2 kOctal{"0o([0-7]+)"};
  if (int64_t number = 0; RE2::FullMatch(text, *kHex, RE2::Hex(&number)) ||
                          RE2::FullMatch(text, *kOctal, RE2::Octal(&number))) {
    return number;
  }
  json number = DecimalIn(text);
  return number.is_null() ? json(text) : number;
}

json PlainScalarInYaml11(const std::string& text) {
  const ScalarType type = TypeInYaml11(text);
  if (type == ScalarType::kNull) return nullptr;
  // Go takes `y` and `n` for booleans too.
  if (type == ScalarType::kBool || (text.size() == 1 && !MisreadingOf(text).empty()))
    return BoolInYaml11(text);
  if (type != ScalarType::kInt && type != ScalarType::kFloat) return text;
  const double number = NumberInYaml11(text);
  // A double does not hold every integer.
  if (json newer = PlainScalar(text); newer.is_number() && newer.get<double>() == number)
    return newer;
  return std::isfinite(number) ? json(number) : json(text);
}

absl::StatusOr<json> MergedDocuments(absl::string_view text, Format format,
                                     PlainValueOf plain_value) {
  ASSIGN_OR_RETURN(std::vector<json> documents,
                   ReadAsJson(format, text, plain_value, limits::kMessageBytes));
  json merged = json::object();
  for (json& value : documents) {
    if (merged.is_object() && value.is_object()) {
      merged.update(value, /*merge_objects=*/true);
    } else {
      merged = std::move(value);
    }
  }
  return merged;
}

// No profile, each by itself, and those that a condition needs together.
absl::StatusOr<std::set<Profiles>> ProfilesToTry(const std::vector<std::string>& conditions) {
  std::set<Profiles> all{{}};
  for (const std::string& condition : conditions) {
    const std::set<std::string> names = ProfilesIn(condition);
    for (const std::string& name : names) all.insert({name});
    if (absl::StrContains(condition, '&')) all.emplace(names.begin(), names.end());
  }
  RETURN_IF_ERROR(limits::CheckCount("profiles to check against a schema", all.size() - 1,
                                     limits::kKeyedDocuments));
  return all;
}

std::string WithProfiles(const Profiles& active) {
  if (active.empty()) return "";
  return absl::StrCat("with the profile", active.size() > 1 ? "s " : " ", QuoteSome(active));
}

absl::Status VisitProperties(const EntryRefs& served, InstanceVisitor visit) {
  FlatKeys keys;
  std::vector<std::string> conditions;
  for (const Entry* entry : served) {
    const std::string& value = keys[entry->key] = entry->value.value_or("");
    if (SectionNumber(entry->key, value)) conditions.push_back(entry->key.substr(1));
  }
  ASSIGN_OR_RETURN(const std::set<Profiles> to_try, ProfilesToTry(conditions));
  for (const Profiles& active : to_try) {
    RETURN_IF_ERROR(visit(WithProfiles(active), json(FlattenSections(keys, active).keys)));
  }
  return absl::OkStatus();
}

absl::Status VisitYaml(const std::string& text, InstanceVisitor visit) {
  // Merging the sections would hide that a key is repeated.
  const absl::StatusOr<json> as_written = InstanceOf(text, Format::kYaml);
  const absl::StatusOr<Outline::Ref> outline = Outline::Of(Format::kYaml, text);
  if (!as_written.ok() || !outline.ok()) return visit("", as_written);
  ASSIGN_OR_RETURN(const std::set<Profiles> to_try, ProfilesToTry((*outline)->conditions));
  for (const Profiles& active : to_try) {
    ASSIGN_OR_RETURN(const FileForProfiles file, ForProfiles(Format::kYaml, text, active));
    const std::string when = WithProfiles(active);
    const absl::StatusOr<json> newer =
        file.text == text ? as_written : InstanceOf(file.text, Format::kYaml);
    RETURN_IF_ERROR(visit(when, newer));
    const absl::StatusOr<json> older =
        MergedDocuments(file.text, Format::kYaml, PlainScalarInYaml11);
    if (older != newer)
      RETURN_IF_ERROR(
          visit(absl::StrCat(when, when.empty() ? "" : " and ", "as Java and Go read it"), older));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<json> InstanceOf(absl::string_view text, Format format) {
  return MergedDocuments(text, format, PlainScalar);
}

absl::Status VisitInstances(const EntryRefs& served, Format format, InstanceVisitor visit) {
  if (format == Format::kProperties) return VisitProperties(served, visit);
  const std::string text = served.empty() ? "" : served.front()->value.value_or("");
  return format == Format::kYaml ? VisitYaml(text, visit) : visit("", InstanceOf(text, format));
}

json TypedProperty(const std::string& text) {
  if (absl::EqualsIgnoreCase(text, "true")) return true;
  if (absl::EqualsIgnoreCase(text, "false")) return false;
  return DecimalIn(text);
}

}  // namespace serin::admin
