#pragma once

#include "absl/status/statusor.h"

#include "common/net/http/message.h"
#include "config-service/protocols/spring/question.h"
#include "config-service/protocols/spring/sources.h"

namespace serin::config::spring {

// The property sources, one by one, which is what Spring's client reads.
http::Response AsEnvironment(const Question& question, const Sources& sources);

// One properties, YAML or JSON file with the values that win.
absl::StatusOr<http::Response> AsMergedFile(const Question& question, const Sources& sources);

// The text of `file`, whose placeholders take their values from `sources`.
absl::StatusOr<http::Response> AsPlainFile(const Question& question, const View& file,
                                           const Sources& sources);

http::Response Failure(int status, absl::string_view message);
http::Response Failure(const absl::Status& error);

}  // namespace serin::config::spring
