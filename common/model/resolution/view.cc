#include "common/model/resolution/view.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

#include "common/base/crypto.h"

namespace serin {

std::string ViewId(const Layers& layers) {
  constexpr size_t kIdBytes = 16;
  std::string uids;
  for (const Layer& layer : layers) {
    absl::StrAppend(&uids, layer.is_public ? "public:" : "own:", layer.current.release->uid);
  }
  return absl::BytesToHexString(crypto::Sha256(uids).substr(0, kIdBytes));
}

EntryRefs Merge(const Layers& layers) {
  EntryRefs from_public;
  EntryRefs own;
  for (const Layer& layer : layers) {
    EntryRefs& side = layer.is_public ? from_public : own;
    side = Overlay(side, RefsTo(layer.current.release->content));
  }
  return from_public.empty() ? own : Overlay(from_public, own);
}

}  // namespace serin
