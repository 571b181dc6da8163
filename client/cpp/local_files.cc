#include "client/cpp/local_files.h"

#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/model/format.h"
#include "common/model/formats/sections.h"
#include "common/model/formats/text.h"

namespace serin::sdk {
namespace {

absl::StatusOr<KeyValues> ParseAs(Format format, const std::string& bytes) {
  ASSIGN_OR_RETURN(std::string text, DecodeText(bytes));
  if (format != Format::kProperties) return KeyValues{{std::string(kContentKey), std::move(text)}};
  ASSIGN_OR_RETURN(ParsedProperties parsed, ParseSections(text));
  KeyValues values;
  for (Property& entry : parsed.properties.entries) values[entry.key] = std::move(entry.value);
  return values;
}

absl::StatusOr<KeyValues> ReadAs(Format format, const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string bytes, files::ReadFile(path));
  absl::StatusOr<KeyValues> values = ParseAs(format, bytes);
  if (!values.ok()) return Prefixed(files::QuotePath(path), values.status());
  return values;
}

}  // namespace

absl::StatusOr<KeyValues> ReadPropertiesFile(const std::filesystem::path& path) {
  return ReadAs(Format::kProperties, path);
}

absl::StatusOr<std::vector<Layer>> ReadLocalLayers(const Options& options, const Log& log) {
  if (std::error_code error; !std::filesystem::is_directory(options.local_directory, error)) {
    return files::FileError(error ? error.value() : ENOTDIR, "read namespaces from",
                            options.local_directory);
  }
  std::vector<Layer> layers;
  for (const std::string& name : options.namespaces) {
    const Format format = FormatOf(name);
    const std::filesystem::path path =
        options.local_directory / (format == Format::kProperties ? name + ".properties" : name);
    if (!files::Exists(path)) {
      log.Write(LogLevel::kWarning, "there is no ", files::QuotePath(path), ", so ", name,
                " is empty");
      layers.push_back({.status = {.name = name}});
      continue;
    }
    const auto view = std::make_shared<View>();
    ASSIGN_OR_RETURN(view->values, ReadAs(format, path));
    absl::StatusOr<Layer> layer = Layer::Of(name, view, Source::kLocal, options);
    if (!layer.ok()) return Prefixed(files::QuotePath(path), layer.status());
    if (!layer->profile_warning.empty()) log.Write(LogLevel::kWarning, layer->profile_warning);
    layers.push_back(*std::move(layer));
  }
  return layers;
}

}  // namespace serin::sdk
