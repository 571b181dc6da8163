#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"

// Makes a repeated request_id take effect once, by recording it in the write's own transaction.
namespace serin::admin {

struct RequestKey {
  std::string method;
  std::string request_id;
};

// Returns the earlier reply if this request has already taken effect. A duplicate that is still
// running is waited for. REQUEST_ID_REUSED if the id was used for a different request.
absl::StatusOr<std::optional<std::string>> ClaimRequest(const Read& read, const RequestKey& key,
                                                        const std::string& digest);

absl::Status RecordReply(const Read& read, const RequestKey& key, const std::string& reply);

}  // namespace serin::admin
