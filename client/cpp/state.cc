#include "client/cpp/state.h"

#include <utility>

#include "common/base/macros.h"
#include "common/model/format.h"
#include "common/model/formats/flatten.h"

namespace serin::sdk {

absl::StatusOr<Layer> Layer::Of(const std::string& name, std::shared_ptr<const View> view,
                                Source source, bool flatten) {
  std::shared_ptr<const KeyValues> keys(view, &view->values);
  if (const Format format = FormatOf(name); format != Format::kProperties) {
    KeyValues flat;
    const auto content = view->values.find(std::string(kContentKey));
    if (flatten && content != view->values.end()) {
      ASSIGN_OR_RETURN(flat, Flatten(format, content->second));
    }
    keys = std::make_shared<const KeyValues>(std::move(flat));
  }
  return Layer{.status = {.name = name,
                          .source = source,
                          .view_id = view->id,
                          .releases = view->releases,
                          .has_secrets = view->has_secrets},
               .view = std::move(view),
               .keys = std::move(keys)};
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
