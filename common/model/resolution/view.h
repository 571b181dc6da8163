#pragma once

#include <memory>
#include <string>

#include "common/model/resolution/directory.h"

// A view is what a client is served: its layers, taken together.
namespace serin {

// A hash of every layer's release, which is the same wherever it is computed.
std::string ViewId(const Layers& layers);

// A view's keys and values.
struct Merged {
  // They point into the layers' releases, or into `composed`.
  EntryRefs entries;
  // Those of the app's own layers alone.
  EntryRefs own;
  // The files that were made by laying keys over a file.
  std::shared_ptr<const Content> composed;
};

// An app's own layers can add and replace a public namespace's keys, but not remove them.
Merged Merge(const Layers& layers);

}  // namespace serin
