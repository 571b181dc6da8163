#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "config-service/core/delivery/delivery.h"
#include "config-service/protocols/spring/documents.h"
#include "config-service/protocols/spring/question.h"

namespace serin::config::spring {

// One of Spring's property sources.
struct Source {
  // The client tells a profile's source by the `-PROFILE` in its name. Of two sources with one name
  // it keeps one, also across its two loads, so each document has a name of its own.
  std::string name;
  std::shared_ptr<const View> view;
  std::shared_ptr<const Document> document;
};

// A later one takes precedence.
using Sources = std::vector<Source>;

// The question's profiles, with those that `spring.profiles.include` and `spring.profiles.group`
// add, in Spring Boot's order. `views` needs only the namespaces that belong to no profile.
absl::StatusOr<Profiles> ActiveProfiles(const Question& question, const ViewsById& views);

// The documents of `views` that count for `profiles`.
absl::StatusOr<Sources> SourcesFor(const Question& question, const Profiles& profiles,
                                   const ViewsById& views);

// The value that wins for each key. A list wins or loses whole, as when Spring binds it.
std::vector<Setting> MergeSources(const Sources& sources);

}  // namespace serin::config::spring
