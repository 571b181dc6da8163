#pragma once

#include <vector>

#include "client/migrate/nacos/data.h"

namespace serin::cli {

// A row of Nacos's history. Its author and time are those of the change. Its text is the first one
// for an insertion (`I`), but the one that was replaced for an update (`U`) or a deletion (`D`).
struct NacosChange {
  char operation = 0;
  NacosVersion row;
};

// Each text that a config has had, with who wrote it and when. Nacos prunes its history, so the
// changes may begin anywhere. A deletion gives a blank text.
std::vector<NacosVersion> VersionsOf(std::vector<NacosChange> changes, NacosVersion current);

}  // namespace serin::cli
