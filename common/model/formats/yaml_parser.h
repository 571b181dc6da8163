#pragma once

#include <yaml.h>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/formats/diagnostics.h"

namespace serin {

inline Position PositionOf(const yaml_mark_t& mark) { return {mark.line + 1, mark.column + 1}; }

inline const char* AsChars(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

// libyaml's parser, with errors that name their place. `text` must outlive it.
class YamlParser {
 public:
  explicit YamlParser(absl::string_view text);
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;
  ~YamlParser();

  // Use only one of these two on a parser. What they return is good until the next call.
  absl::StatusOr<const yaml_token_t*> NextToken();
  absl::StatusOr<const yaml_event_t*> NextEvent();

 private:
  absl::Status Problem() const;

  absl::string_view text_;
  yaml_parser_t parser_{};
  yaml_token_t token_{};
  yaml_event_t event_{};
};

}  // namespace serin
