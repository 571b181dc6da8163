#pragma once

#include <string>

#include "client/cli/framework/invocation.h"
#include "serin/v1/requests.pb.h"

// Formats change requests for people.
namespace serin::cli {

// The exit status of a command whose change waits for approvals.
inline constexpr int kExitUnapproved = 3;

// "`serin request show shop 7`".
std::string RequestCommandText(absl::string_view verb, const std::string& name);

// "pending, 1 of 2 approvals", "approved, for 2027-01-05T02:00:00Z" and so on.
std::string RequestStateText(const v1::ChangeRequest& request);

// "shop/prod: publish", with how many more things it does.
std::string RequestSummary(const v1::ChangeRequest& request);

std::vector<Line> RequestLines(const v1::ChangeRequest& request);
// Prints the request with its diffs, and suggests the next command.
void ReportRequest(const v1::ChangeRequest& request, Invocation& run);

}  // namespace serin::cli
