#pragma once

#include <string>

#include "common/model/resolution/directory.h"

// A view is what a client is served: its layers, taken together.
namespace serin {

// A hash of every layer's release, which is the same wherever it is computed.
std::string ViewId(const Layers& layers);

// The view's keys and values, pointing into the layers' releases. An app's own layers can add and
// replace a public namespace's keys, but not remove them.
EntryRefs Merge(const Layers& layers);

}  // namespace serin
