#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "client/cli/framework/invocation.h"
#include "common/model/resource_name.h"

namespace serin::cli {

// What --wait does after a command has changed what clients are served.
class Arrival {
 public:
  // `parameters`, and then --wait and --timeout.
  static std::vector<Parameter> WithOptions(std::vector<Parameter> parameters);

  // Reads those options. Do it before the change, so that a mistake in them changes nothing.
  static absl::StatusOr<Arrival> From(const Arguments& args);
  // The same where --timeout has another meaning.
  static absl::StatusOr<Arrival> WithDefaultTimeout(const Arguments& args);

  // With --wait, shows progress until every watching client of `target` has what is meant for it.
  // Fails, naming them, if some reject it or the time runs out.
  absl::Status Await(const Portal& portal, const ResourceName& target, Invocation& run) const;

  // For a publish or a promotion that has started a rollout. With --wait, follows that to its end,
  // and then awaits the promotion.
  absl::Status AwaitRollout(const Portal& portal, const std::string& rollout,
                            Invocation& run) const;

 private:
  // Unset without --wait.
  std::optional<absl::Duration> timeout_;
};

}  // namespace serin::cli
