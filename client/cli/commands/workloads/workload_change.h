#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"

#include "client/cli/framework/invocation.h"
#include "common/base/macros.h"
#include "common/model/resource_name.h"
#include "serin/v1/workloads.pb.h"

// What the commands that change a workload share.
namespace serin::cli {

// The positional APP/ENV, and --name.
Parameter AppEnvParameter();
Parameter WorkloadNameOption();

// The resource name of the workload that --name picks in an app's environment. Without --name it is
// the environment's own name, which the API takes for its only workload.
absl::StatusOr<std::string> WorkloadIn(ResourceName app_env, const Arguments& args);
absl::StatusOr<std::string> WorkloadOf(const Arguments& args);

// A request for that workload, which is a dry run if --dry-run says so.
template <typename Request>
absl::StatusOr<Request> WorkloadRequestOf(const Arguments& args) {
  Request request;
  ASSIGN_OR_RETURN(*request.mutable_name(), WorkloadOf(args));
  request.set_validate_only(args.Has("--dry-run"));
  return request;
}

// Adds APP/ENV, --name, --wait, --timeout and --dry-run to `command`, except any that it has.
Command WithWorkloadOptions(Command command);

// Prints the manifests that a dry run returned.
void ReportManifests(const v1::WorkloadOutcome& outcome, Invocation& run);

// Sends `request`, and prints the `headline` of the resulting workload. With --wait, follows the
// workload until it has settled, and fails if it cannot.
absl::Status ChangeWorkload(const rpc::Message& request,
                            const std::function<std::string(const v1::Workload&)>& headline,
                            Invocation& run);

}  // namespace serin::cli
