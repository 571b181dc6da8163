#include "common/model/resolution/view.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

#include "common/base/crypto.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/layering.h"

namespace serin {

namespace {

bool HasFileKeys(const Layer& layer) {
  return HasPaths(layer.format) &&
         AreFileKeys(layer.format, RefsTo(layer.current.release->content));
}

Merged ComposeFile(const Layers& layers) {
  const Format format = layers.front().format;
  Content from_public;
  Content own;
  for (const Layer& layer : layers) {
    Content& side = layer.is_public ? from_public : own;
    side = Stack(format, RefsTo(side), RefsTo(layer.current.release->content));
  }
  auto files = std::make_shared<Content>(FileOver(format, RefsTo(from_public), RefsTo(own)));
  if (files->empty()) return {};
  if (!from_public.empty() && !own.empty()) {
    std::ranges::move(AsWholeFile(format, RefsTo(own)), std::back_inserter(*files));
  }
  return {{&files->front()}, own.empty() ? EntryRefs() : EntryRefs{&files->back()}, files};
}

}  // namespace

std::string ViewId(const Layers& layers) {
  constexpr size_t kIdBytes = 16;
  std::string uids;
  for (const Layer& layer : layers) {
    absl::StrAppend(&uids, layer.is_public ? "public:" : "own:", layer.current.release->uid);
  }
  return absl::BytesToHexString(crypto::Sha256(uids).substr(0, kIdBytes));
}

Merged Merge(const Layers& layers) {
  if (std::ranges::any_of(layers, HasFileKeys)) return ComposeFile(layers);
  EntryRefs from_public;
  EntryRefs own;
  for (const Layer& layer : layers) {
    EntryRefs& side = layer.is_public ? from_public : own;
    side = Overlay(side, RefsTo(layer.current.release->content));
  }
  return {from_public.empty() ? own : Overlay(from_public, own), own};
}

}  // namespace serin
