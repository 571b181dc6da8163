#include "client/cli/commands/registry/instance_text.h"

#include <map>
#include <string>

#include "client/cli/commands/describe.h"
#include "client/cli/commands/registry/registry_parameters.h"

namespace serin::cli {
namespace {

std::string YesOrNo(bool value) { return value ? "yes" : "no"; }

std::string Starred(const std::string& value, bool overlaid) {
  return overlaid ? value + "*" : value;
}

std::string LifetimeText(const v1::Instance& instance) {
  return EnumWord(v1::Instance::Lifetime_Name(instance.registration().lifetime()));
}

Row LayerRow(const std::string& field, const std::string& served, bool overlaid,
             const std::string& registered) {
  return {field, served, overlaid ? "operator" : "instance", overlaid ? registered : ""};
}

std::vector<Row> LayerRows(const v1::Instance& instance) {
  const v1::Instance::Registration& own = instance.registration();
  const v1::Instance::Overlay& overlay = instance.overlay();
  std::vector<Row> rows{{"FIELD", "VALUE", "SET BY", "INSTEAD OF"},
                        LayerRow("weight", absl::StrCat(instance.weight()), overlay.has_weight(),
                                 absl::StrCat(own.has_weight() ? own.weight() : 1)),
                        LayerRow("enabled", YesOrNo(instance.enabled()), overlay.has_enabled(),
                                 YesOrNo(!own.has_enabled() || own.enabled()))};
  for (const auto& [key, value] :
       std::map<std::string, std::string>(instance.metadata().begin(), instance.metadata().end())) {
    rows.push_back(LayerRow("metadata." + key, value, overlay.metadata().contains(key),
                            own.metadata().contains(key) ? own.metadata().at(key) : "-"));
  }
  return rows;
}

}  // namespace

Row InstanceHeading() {
  return {"INSTANCE", "HEALTHY", "ENABLED", "WEIGHT", "LIFETIME", "METADATA"};
}

Row InstanceRow(const v1::Instance& instance) {
  const v1::Instance::Overlay& overlay = instance.overlay();
  registry::Metadata metadata = instance.metadata();
  for (const auto& [key, value] : overlay.metadata()) metadata[key] = Starred(value, true);
  return {LastId(instance.name()),
          YesOrNo(instance.healthy()),
          Starred(YesOrNo(instance.enabled()), overlay.has_enabled()),
          Starred(absl::StrCat(instance.weight()), overlay.has_weight()),
          LifetimeText(instance),
          MetadataText(metadata)};
}

std::vector<Line> InstanceLines(const v1::Instance& instance) {
  const std::string& identity = instance.registration().identity();
  std::vector<Line> lines = Tabulate({{"Instance:", LastId(instance.name())},
                                      {"Healthy:", YesOrNo(instance.healthy())},
                                      {"Lifetime:", LifetimeText(instance)},
                                      {"Identity:", identity.empty() ? "none" : identity},
                                      {"Registered:", TimeText(instance.register_time())},
                                      {"Etag:", instance.etag()}});
  lines.emplace_back();
  for (Line& line : Tabulate(LayerRows(instance))) lines.push_back(std::move(line));
  return lines;
}

}  // namespace serin::cli
