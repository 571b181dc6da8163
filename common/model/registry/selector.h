#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/registry/instance.h"

namespace serin::registry {

// Pairs a subscriber's labels with instances' metadata, in Nacos's notation.
class Selector {
 public:
  struct Term {
    std::string consumer_label;
    std::string provider_key;
  };

  // Blank text is the selector that takes every instance.
  static absl::StatusOr<Selector> Parse(absl::string_view text);

  // A term about a label that the subscriber lacks holds for every instance.
  bool Matches(const Metadata& labels, const Metadata& metadata) const;

  const std::vector<Term>& terms() const { return terms_; }

 private:
  std::vector<Term> terms_;
};

}  // namespace serin::registry
