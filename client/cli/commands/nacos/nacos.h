#pragma once

#include <string>

#include "client/cli/framework/command.h"
#include "client/cli/framework/invocation.h"
#include "common/base/macros.h"

// What the commands under `serin nacos` share.
namespace serin::cli {

Command NacosBindingCommand();
Command NacosUserCommand();

inline Parameter NacosEnvironmentParameter() {
  return Positional("ENV", "The environment that Nacos's clients connect to");
}

// Makes a change and reports `done`, or with --dry-run tries it and reports `would`. Unless
// `question` is empty, it asks that first on a terminal.
template <typename Reply, typename Request>
absl::Status ChangeAndReport(Invocation& run, Request request, const std::string& done,
                             const std::string& would, const std::string& question = "") {
  request.set_validate_only(run.args().Has("--dry-run"));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  if (!question.empty() && !request.validate_only() && run.ShouldConfirm()) {
    RETURN_IF_ERROR(portal.DryRun<Reply>(request).status());
    RETURN_IF_ERROR(Invocation::Confirm(question));
  }
  ASSIGN_OR_RETURN(const auto reply, portal.Call<Reply>(request));
  run.Report(reply, request.validate_only() ? would : done);
  return absl::OkStatus();
}

}  // namespace serin::cli
