#pragma once

#include "admin-service/config/releases/preview.h"
#include "serin/v1/releases.pb.h"

namespace serin::admin {

// Adds what `request` asks for of the view's entries, each with the layer that it comes from.
absl::Status AddResolvedEntries(Format format, const ClientView& view,
                                const v1::ResolveRequest& request, v1::ResolveResponse& response);

}  // namespace serin::admin
