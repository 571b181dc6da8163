#pragma once

#include <vector>

#include "absl/status/status.h"

#include "config-service/core/delivery/delivery.h"
#include "config-service/protocols/spring/question.h"

// Which namespaces stand for the files that a config server looks for.
namespace serin::config::spring {

// Those whose keys make up the answer for `profiles`. A later one takes precedence.
std::vector<Id> NamespacesToTry(const Question& question, const Profiles& profiles);

// Those that may be the question's plain file. The first that exists is.
std::vector<Id> FilesToTry(const Question& question);

// NOT_PUBLISHED unless each of the question's names has a file among `views`. A config server
// would answer with less, and the application would start without its configuration.
absl::Status CheckNamesAreFound(const Question& question, const Profiles& profiles,
                                const ViewsById& views);

// NOT_PUBLISHED if the label names a cluster that none of `views` is from.
absl::Status CheckLabelIsFound(const Question& question, const ViewsById& views);

}  // namespace serin::config::spring
