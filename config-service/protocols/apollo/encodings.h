#pragma once

#include <string>

#include "config-service/core/delivery/views.h"

// The parts of Apollo's answers that depend only on the view. Each is for View::Encoded.
namespace serin::config::apollo {

// A JSON object of the keys and values.
std::string ValuesAsJson(const View& view);
std::string ValuesAsProperties(const View& view);

// The last field of an answer from /configs, and its closing brace.
std::string Configurations(const View& view);

// The cluster that the app's own release is from, or its branch, which Apollo takes for a cluster.
// Empty if the view is all from a public namespace.
std::string OwnCluster(const View& view);

}  // namespace serin::config::apollo
