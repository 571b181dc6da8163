#include "client/migrate/nacos/verify.h"

#include "absl/strings/ascii.h"

#include "client/migrate/comparison.h"
#include "client/migrate/import.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/format.h"
#include "common/model/formats/properties.h"

namespace serin::cli {
namespace {

// A client to ask as, and the text that Nacos gives it.
struct NacosProbe {
  std::string ip = kNobodysAddress;
  std::string tag;
  absl::string_view text;
};

std::vector<NacosProbe> ProbesOf(const NacosConfig& config) {
  std::vector<NacosProbe> probes{{.text = config.current().text}};
  for (const NacosGray& gray : config.grays) {
    for (const std::string& ip : gray.ips) probes.push_back({.ip = ip, .text = gray.version.text});
    if (!gray.tag.empty()) probes.push_back({.tag = gray.tag, .text = gray.version.text});
  }
  return probes;
}

// Unset if the text does not parse.
ServedValues KeysIn(absl::string_view text) {
  const absl::StatusOr<ParsedProperties> parsed = ParseProperties(text);
  if (!parsed.ok()) return std::nullopt;
  ServedValues values(std::in_place);
  for (const Property& property : parsed->properties.entries)
    (*values)[property.key] = property.value;
  return values;
}

std::vector<std::string> TextDifferences(absl::string_view theirs, absl::string_view ours,
                                         bool by_key) {
  if (absl::StripAsciiWhitespace(theirs).empty()) theirs = "";
  if (theirs == ours) return {};
  if (theirs.empty() || ours.empty())
    return {ours.empty() ? "only Nacos serves it" : "only Serin serves it"};
  if (by_key) {
    const ServedValues their_keys = KeysIn(theirs);
    const ServedValues our_keys = KeysIn(ours);
    if (their_keys && our_keys) return Differences("Nacos", their_keys, our_keys);
  }
  return {"the text differs"};
}

absl::Status CompareConfig(const nacos::ConfigName& name, const NacosConfig& config, bool by_key,
                           NacosServer& replica, Comparison& comparison) {
  const std::string path = "/v1/cs/configs";
  for (const NacosProbe& probe : ProbesOf(config)) {
    NacosServer::Parameters parameters{
        {"tenant", name.tenant}, {"group", name.group}, {"dataId", name.data_id}};
    if (!probe.tag.empty()) parameters.emplace_back("tag", probe.tag);
    ASSIGN_OR_RETURN(const outbound::Answer answer,
                     replica.Get(path, std::move(parameters),
                                 {"X-Forwarded-For: " + probe.ip, "Serin-Observer: true"}));
    const std::string client =
        absl::StrCat(name.Describe(), probe.tag.empty() ? "" : " for tag " + Quote(probe.tag),
                     probe.ip == kNobodysAddress ? "" : " for " + probe.ip);
    if (answer.status == 403) {
      comparison.Add(client, {"Serin refuses it to this client"});
    } else if (answer.status == 200 || answer.status == 404) {
      comparison.Add(client, TextDifferences(probe.text, answer.ok() ? answer.body : "", by_key));
    } else {
      return replica.Unexpected(path, answer);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status VerifyNacos(const NacosData& data, const NacosChoices& choices,
                         const Destination& destination, NacosServer& replica, Invocation& run) {
  const auto& bound = destination.bound_configs();
  // Whether Nacos has each.
  std::map<nacos::ConfigName, bool> names;
  for (const auto& [name, target] : bound) names[name] = false;
  for (const auto& [name, listing] : data.configs()) {
    if (!listing.is_deleted) names[name] = true;
  }
  std::erase_if(names, [&choices](const auto& one) { return !choices.Covers(one.first); });

  run.Note("Only configs are compared, and neither users nor the registry.");
  Comparison comparison(run);
  size_t done = 0;
  for (const auto& [name, is_in_nacos] : names) {
    run.err().ShowProgress(ProgressLine("Comparing", done++, names.size(), "config"));
    absl::StatusOr<NacosConfig> config = NacosConfig{.versions = {NacosVersion()}};
    if (is_in_nacos)
      config = data.Read(name, /*with_history=*/false, [](const std::string& /*warning*/) {});
    if (!config.ok()) {
      if (!IsFaultInData(config.status())) return config.status();
      comparison.Add(name.Describe(), {std::string(config.status().message())});
      continue;
    }
    const auto target = bound.find(name);
    const bool by_key =
        target != bound.end() && FormatOf(target->second.ns.str()) == Format::kProperties;
    RETURN_IF_ERROR(CompareConfig(name, *config, by_key, replica, comparison));
  }
  return comparison.Finish();
}

}  // namespace serin::cli
