#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"

#include "client/cli/framework/invocation.h"
#include "common/model/resource_name.h"
#include "serin/v1/workloads.pb.h"

// What the commands that change a workload share.
namespace serin::cli {

// The positional APP/ENV, and --name.
Parameter AppEnvParameter();
Parameter WorkloadNameOption();
absl::StatusOr<ResourceName> ParseAppEnv(const std::string& text);
// Without --name, the app's environment, which stands for its only workload.
absl::StatusOr<std::string> WorkloadIn(ResourceName app_env, const Arguments& args);
absl::StatusOr<std::string> WorkloadOf(const Arguments& args);

// `command` with those two, and with --wait, --timeout and --dry-run, unless it has its own.
Command WithWorkloadOptions(Command command);

// Prints the manifests of a rehearsed change.
void ReportManifests(const v1::WorkloadOutcome& outcome, Invocation& run);

// Sends `request`, and says what was asked for, as `headline` words it. With --wait, goes on until
// the workload has settled, and fails if it cannot.
absl::Status ChangeWorkload(const rpc::Message& request,
                            const std::function<std::string(const v1::Workload&)>& headline,
                            Invocation& run);

}  // namespace serin::cli
