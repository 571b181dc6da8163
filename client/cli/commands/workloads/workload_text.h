#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

#include "client/cli/output/output.h"
#include "serin/v1/workloads.pb.h"

// Formats workloads for people.
namespace serin::cli {

// "workload web of shop/prod", from its resource name.
std::string WorkloadTitle(const std::string& name);

// "`serin canary status shop/prod --name web`", with `command` being "canary status".
std::string WorkloadCommandText(absl::string_view command, const std::string& name);

// "canary at 10%", "ratifying".
std::string WorkloadStateText(const v1::Workload& workload);

// "shop-v2 (shop:2.0)".
std::string VersionText(const v1::Workload::Version& version);

// A sentence on the versions and traffic of a workload that has settled.
std::string SettledText(const v1::Workload& workload);

// The output of `serin canary status`.
std::vector<Line> WorkloadLines(const v1::Workload& workload);

}  // namespace serin::cli
