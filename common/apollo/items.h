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
  // Each keeps its first position and its last value, as in a release that Apollo makes.
  std::vector<std::string> repeated_keys;
};

// Attaches Apollo's keyless items to the next key as its preamble, or to the draft as its trailer.
FoldedItems Fold(std::vector<v1::Item> items, Format format);

// A draft as Apollo's items. Leaves out the keys that a branch deletes, for which Apollo has none.
std::vector<v1::Item> Unfold(const v1::Draft& draft);

}  // namespace serin::apollo
