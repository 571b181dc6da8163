#pragma once

#include <optional>
#include <string>

#include "client/migrate/nacos/data.h"

// Turns Nacos's texts into what a namespace holds.
namespace serin::cli {

// As DecodeText, whose advice to name another encoding does not apply: Nacos has only UTF-8.
absl::StatusOr<std::string> DecodeNacosText(absl::string_view bytes);

// Fails if Serin could not serve the config's current or gray texts so that clients can use them.
absl::Status CheckCanBeServed(const NacosConfig& config);

// Why a properties namespace, which keeps keys and not the text, would lose something of one of
// those texts. Unset if it would not.
std::optional<std::string> WhyNotAsKeys(const NacosConfig& config);

// An earlier version that the namespace cannot hold is left out, with a warning.
absl::StatusOr<v1::ImportedNamespace> NamespaceOf(const NacosConfig& config,
                                                  const ResourceName& name, const Warn& warn);

}  // namespace serin::cli
