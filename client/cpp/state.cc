#include "client/cpp/state.h"

#include <algorithm>
#include <utility>

#include "client/cpp/settings.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/format.h"
#include "common/model/formats/flatten.h"
#include "common/model/formats/sections.h"

namespace serin::sdk {

Profiles ActiveProfiles(const Options& options) {
  Profiles active = options.profiles;
  // Read once, since the application may change its environment while our threads run.
  static const bool kIsInPod = [] {
    const Variables variables = ProcessVariables();
    return variables.contains("KUBERNETES_SERVICE_HOST") &&
           variables.contains("KUBERNETES_SERVICE_PORT");
  }();
  if (kIsInPod) active.push_back(absl::StrCat(kPlatformPrefix, "kubernetes"));
  return active;
}

std::string WarnOfLeftOut(const std::string& name, const std::set<std::string>& conditions) {
  return absl::StrCat("no profile is active, so ", name, " is read without its sections for ",
                      QuoteSome({conditions.begin(), conditions.end()}),
                      "; name the active ones in SERIN_PROFILES");
}

absl::StatusOr<Layer> Layer::Of(const std::string& name, std::shared_ptr<const View> view,
                                Source source, const Options& options) {
  const Format format = FormatOf(name);
  const auto opens_section = [](const auto& entry) {
    return SectionNumber(entry.first, entry.second).has_value();
  };
  const bool has_sections =
      format == Format::kProperties &&
      std::any_of(view->values.lower_bound("%"), view->values.lower_bound("&"), opens_section);
  const auto content = view->values.find(std::string(kContentKey));
  Flattened flat;
  if (has_sections) {
    flat = FlattenSections(view->values, ActiveProfiles(options));
  } else if (format != Format::kProperties && options.flatten && content != view->values.end()) {
    ASSIGN_OR_RETURN(flat, Flatten(format, content->second, ActiveProfiles(options)));
  }
  std::shared_ptr<const KeyValues> keys(view, &view->values);
  if (has_sections || format != Format::kProperties)
    keys = std::make_shared<const KeyValues>(std::move(flat.keys));
  const bool warns = options.flatten && options.profiles.empty() && !flat.left_out.empty();
  return Layer{.status = {.name = name,
                          .source = source,
                          .view_id = view->id,
                          .releases = view->releases,
                          .has_secrets = view->has_secrets},
               .view = std::move(view),
               .keys = std::move(keys),
               .profile_warning = warns ? WarnOfLeftOut(name, flat.left_out) : ""};
}

State::State(std::shared_ptr<const FixedValues> its_fixed, std::vector<Layer> its_layers)
    : fixed(std::move(its_fixed)), layers(std::move(its_layers)) {
  const auto add = [this](const KeyValues& values, size_t rank) {
    merged.reserve(merged.size() + values.size());
    for (const auto& [key, value] : values) merged.try_emplace(key, Value{&value, rank});
  };
  add(fixed->overrides, 0);
  for (size_t i = 0; i < layers.size(); ++i) {
    if (layers[i].keys != nullptr) add(*layers[i].keys, i + 1);
  }
}

}  // namespace serin::sdk
