#pragma once

#include <string>
#include <vector>

#include "common/model/content.h"
#include "common/model/format.h"
#include "serin/v1/search.pb.h"

namespace serin::admin {

using Hit = v1::SearchKeysResponse::Hit;

struct SearchTerms {
  // In lower case.
  std::string needle;
  bool in_keys = true;
  bool in_values = true;
};

// The hits in one stored value, with their keys, values and lines. No secret is searched.
std::vector<Hit> HitsIn(Format format, const Entry& entry, const SearchTerms& terms);

// The longest part of a path that a file spells in one piece.
std::string LongestStep(const std::string& needle);

}  // namespace serin::admin
