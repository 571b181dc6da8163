#pragma once

#include <string>

#include "google/protobuf/empty.pb.h"

#include "client/cli/framework/invocation.h"
#include "common/base/macros.h"

namespace serin::cli {

// Deletes the resource `name`, after asking on a terminal. `what` reads like "app shop", and `loss`
// like ", with all its releases". The command must take --yes.
template <typename Request, typename Reply = google::protobuf::Empty>
absl::Status Delete(Invocation& run, const std::string& name, const std::string& what,
                    const std::string& loss) {
  Request request;
  request.set_name(name);
  if constexpr (requires { request.force(); }) request.set_force(run.args().Has("--force"));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  if (run.ShouldConfirm()) {
    RETURN_IF_ERROR(portal.DryRun<Reply>(request).status());
    RETURN_IF_ERROR(Invocation::Confirm(absl::StrCat("Delete ", what, loss, "?")));
  }
  ASSIGN_OR_RETURN(const auto reply, portal.Call<Reply>(request));
  run.Report(reply, absl::StrCat("Deleted ", what, "."));
  return absl::OkStatus();
}

}  // namespace serin::cli
