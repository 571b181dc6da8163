#include "config-service/protocols/spring/answers.h"

#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

#include "common/base/crypto.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/model/files/writer.h"
#include "common/model/formats/properties.h"
#include "common/model/formats/sections.h"
#include "common/model/resource_name.h"
#include "common/net/http/status.h"
#include "config-service/core/delivery/json_string.h"
#include "config-service/protocols/spring/nesting.h"
#include "config-service/protocols/spring/placeholders.h"

namespace serin::config::spring {
namespace {

constexpr const char* kJsonType = "application/json";
constexpr const char* kTextType = "text/plain;charset=UTF-8";

// Spring names it where a value does not bind: "release 4, gray 1". For View::Encoded.
std::string OriginOf(const View& view) {
  std::vector<std::string> releases;
  for (const Layer& layer : view.layers()) {
    const absl::StatusOr<ResourceName> name = ResourceName::Parse(layer.current.release->name);
    if (!name.ok()) continue;
    releases.push_back(absl::StrCat(layer.is_public ? "public " : "",
                                    name->branch.empty() ? "release" : name->branch.str(), " ",
                                    name->release));
  }
  return absl::StrJoin(releases, ", ");
}

// Written by hand, since a JSON library would sort the keys and round a long number.
std::string SourceAsJson(const Source& source, bool has_origins) {
  const std::string before = has_origins ? R"({"value":)" : "";
  const std::string after =
      has_origins ? absl::StrCat(R"(,"origin":)", JsonString(*source.view->Encoded(OriginOf)), "}")
                  : "";
  std::string members;
  const auto add = [&](const Setting& setting) {
    absl::StrAppend(&members, members.empty() ? "" : ",", JsonString(setting.key), ":", before,
                    setting.is_text ? JsonString(setting.value) : setting.value, after);
  };
  // The client needs it to drop a section of its first load, such as one for `!prod`.
  if (const std::string& condition = source.document->condition; !condition.empty()) {
    for (const auto& [key, value] : KeysOfCondition(condition)) add({key, value});
  }
  for (const Setting& setting : source.document->settings) add(setting);
  return absl::StrCat(R"({"name":)", JsonString(source.name), R"(,"source":{)", members, "}}");
}

// Stands where a commit's id would, and is the same on every replica.
std::string VersionOf(const Sources& sources) {
  constexpr size_t kBytes = 20;
  std::string ids;
  for (const Source& source : sources) ids += source.view->id();
  return absl::BytesToHexString(crypto::Sha256(ids).substr(0, kBytes));
}

// Scripts expect a config server's `key: value`.
std::string AsColonProperties(const std::vector<Setting>& settings) {
  std::string text;
  for (const Setting& setting : settings) {
    const size_t equals = WriteProperties({.entries = {{setting.key}}}).rfind('=');
    text += WriteProperties({.entries = {{setting.key, setting.value}}}).replace(equals, 1, ": ");
  }
  return text;
}

// Of a properties namespace, which is stored as keys.
std::string AsPropertiesFile(const View& view) {
  Properties properties;
  for (const Entry* entry : view.entries())
    properties.entries.push_back({entry->key, entry->value.value_or("")});
  return WriteSections(properties);
}

}  // namespace

http::Response AsEnvironment(const Question& question, const Sources& sources) {
  const bool is_v2 = question.form == Question::Form::kEnvironmentV2;
  const auto repeated = [](const std::string& sent) {
    return sent.empty() ? "null" : JsonString(absl::StrReplaceAll(sent, {{"(_)", "/"}}));
  };
  std::string body =
      absl::StrCat(R"({"name":)", repeated(question.name_as_sent), R"(,"profiles":[)",
                   absl::StrJoin(ToVector(question.profiles, JsonString), ","), R"(],"label":)",
                   repeated(question.label_as_sent), R"(,"version":")", VersionOf(sources),
                   R"(","state":null,"propertySources":[)");
  for (const Source& source : std::views::reverse(sources))
    absl::StrAppend(&body, &source == &sources.back() ? "" : ",", SourceAsJson(source, is_v2));
  body += "]}";
  return {.content_type = is_v2 ? kMediaTypeV2 : kJsonType, .body = std::move(body)};
}

absl::StatusOr<http::Response> AsMergedFile(const Question& question, const Sources& sources) {
  const std::vector<Setting> written = MergeSources(sources);
  std::vector<Setting> settings = written;
  if (question.resolves_placeholders) {
    PlaceholderResolver resolver(written);
    for (Setting& setting : settings) {
      ASSIGN_OR_RETURN(setting.value, resolver.Resolve(setting.value));
    }
  }
  if (question.form == Question::Form::kProperties)
    return http::Response{.content_type = kTextType, .body = AsColonProperties(settings)};
  const bool is_json = question.form == Question::Form::kJson;
  const TreeWriter writer{.format = is_json ? Format::kJson : Format::kYaml};
  return http::Response{.content_type = is_json ? kJsonType : kTextType,
                        .body = writer.Document(*Nest(std::move(settings)))};
}

absl::StatusOr<http::Response> AsPlainFile(const Question& question, const View& file,
                                           const Sources& sources) {
  std::string text = file.layers().front().format == Format::kProperties
                         ? AsPropertiesFile(file)
                         : std::string(TextOf(file));
  if (question.resolves_placeholders) {
    const std::vector<Setting> settings = MergeSources(sources);
    ASSIGN_OR_RETURN(text, PlaceholderResolver(settings, text.size()).Resolve(text));
  }
  return http::Response{.content_type = kTextType, .body = std::move(text)};
}

http::Response Failure(int status, absl::string_view message) {
  return {status, kJsonType,
          absl::StrCat(R"({"status":)", status, R"(,"message":)", JsonString(message), "}\n")};
}

http::Response Failure(const absl::Status& error) {
  if (!absl::IsUnauthenticated(error))
    return Failure(http::StatusFor(error.code()), error.message());
  http::Response refusal = Failure(
      401, absl::StrCat(error.message(), "; give its secret as spring.cloud.config.password"));
  refusal.headers.emplace_back("WWW-Authenticate", R"(Basic realm="Serin")");
  return refusal;
}

}  // namespace serin::config::spring
