#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/context.h"
#include "admin-service/core/paging.h"
#include "common/model/scope.h"
#include "serin/internal/v1/requests.pb.h"

namespace serin::admin {

// A change request as it is stored.
struct RequestRecord {
  v1::ChangeRequest& request() { return *stored.mutable_request(); }
  const v1::ChangeRequest& request() const { return stored.request(); }
  // Whether it may yet be applied.
  bool is_open() const;
  bool awaits_revert() const;
  // The targets of its effects or, if it has none, the resource that its action names.
  std::vector<ResourceName> targets() const;
  // The scopes on which a user needs a role in order to see it or act on it.
  std::vector<Scope> scopes() const;

  ResourceName name;
  // Once its app has gone, a role in a later app of that name gives no right to it.
  bool app_exists = true;
  internal::v1::StoredChangeRequest stored;
};

// Only allocates the request's name. SaveRequest stores the rest.
absl::StatusOr<RequestRecord> InsertRequest(db::Transaction& tx, const AppRecord& app,
                                            internal::v1::StoredChangeRequest stored);
// Also sets when the scheduler is to check the request next.
absl::Status SaveRequest(db::Transaction& tx, const RequestRecord& record);

// Take a request's lock before any other.
absl::StatusOr<RequestRecord> FindRequest(db::Transaction& tx, const std::string& name);
absl::StatusOr<RequestRecord> LockRequest(db::Transaction& tx, const std::string& name);
// Locks the unlocked request that has been due for longest, and returns its name. Its next check is
// put off, so that a request which keeps failing holds up no other.
absl::StatusOr<std::optional<std::string>> ClaimDueRequest(db::Transaction& tx);

// Offers `add` a page of the requests of `app`, or of all apps if that is empty, and returns the
// next page's token. `add` returns false for a request that it leaves out.
absl::StatusOr<std::string> ListRequestPage(db::Transaction& tx, const Id& app,
                                            const v1::ListChangeRequestsRequest& request,
                                            AddToPage<RequestRecord&> add);

}  // namespace serin::admin
