#pragma once

#include <string>
#include <vector>

#include "common/model/format.h"
#include "serin/v1/drafts.pb.h"

// Apollo keeps a draft as a list of items, in which one with no key is a comment line or a blank
// one.
namespace serin::apollo {

struct FoldedItems {
  v1::Draft draft;
  // Each has its first place and its last value, as in a release that Apollo makes.
  std::vector<std::string> repeated_keys;
};

FoldedItems Fold(std::vector<v1::Item> items, Format format);

// Without the keys that a branch deletes, for which Apollo has no item.
std::vector<v1::Item> Unfold(const v1::Draft& draft);

}  // namespace serin::apollo
