#pragma once

#include "absl/status/status.h"

namespace serin {

// Why a call failed, for programs to branch on. Reasons are part of the API
// (docs/reference/api.md), so one that has been released keeps its name and code.
struct Reason {
  absl::StatusCode code;
  const char* name;
};

namespace reasons {

using Code = absl::StatusCode;

inline constexpr Reason kInvalidName{Code::kInvalidArgument, "INVALID_NAME"};
inline constexpr Reason kInvalidField{Code::kInvalidArgument, "INVALID_FIELD"};
inline constexpr Reason kInvalidText{Code::kInvalidArgument, "INVALID_TEXT"};
inline constexpr Reason kSyntaxError{Code::kInvalidArgument, "SYNTAX_ERROR"};
inline constexpr Reason kInvalidPipeline{Code::kInvalidArgument, "INVALID_PIPELINE"};
inline constexpr Reason kInvalidManifest{Code::kInvalidArgument, "INVALID_MANIFEST"};
inline constexpr Reason kInvalidSchema{Code::kInvalidArgument, "INVALID_SCHEMA"};
inline constexpr Reason kInvalidQuery{Code::kInvalidArgument, "INVALID_QUERY"};
inline constexpr Reason kLimitExceeded{Code::kInvalidArgument, "LIMIT_EXCEEDED"};
inline constexpr Reason kRequestIdReused{Code::kInvalidArgument, "REQUEST_ID_REUSED"};

inline constexpr Reason kUnauthenticated{Code::kUnauthenticated, "UNAUTHENTICATED"};
inline constexpr Reason kAccessKeyNeeded{Code::kUnauthenticated, "ACCESS_KEY_NEEDED"};
inline constexpr Reason kServiceCredential{Code::kUnauthenticated, "SERVICE_CREDENTIAL"};
inline constexpr Reason kPermissionDenied{Code::kPermissionDenied, "PERMISSION_DENIED"};

inline constexpr Reason kNotFound{Code::kNotFound, "NOT_FOUND"};
inline constexpr Reason kKeyNotFound{Code::kNotFound, "KEY_NOT_FOUND"};
inline constexpr Reason kNotPublished{Code::kNotFound, "NOT_PUBLISHED"};

inline constexpr Reason kAlreadyExists{Code::kAlreadyExists, "ALREADY_EXISTS"};
inline constexpr Reason kBranchExists{Code::kAlreadyExists, "BRANCH_EXISTS"};

inline constexpr Reason kStaleEtag{Code::kAborted, "STALE_ETAG"};
inline constexpr Reason kStaleRelease{Code::kAborted, "STALE_RELEASE"};
inline constexpr Reason kNotRegistered{Code::kAborted, "NOT_REGISTERED"};
inline constexpr Reason kDatabaseConflict{Code::kAborted, "DATABASE_CONFLICT"};

inline constexpr Reason kInUse{Code::kFailedPrecondition, "IN_USE"};
inline constexpr Reason kBuiltIn{Code::kFailedPrecondition, "BUILT_IN"};
inline constexpr Reason kBranchEnded{Code::kFailedPrecondition, "BRANCH_ENDED"};
inline constexpr Reason kNothingToPromote{Code::kFailedPrecondition, "NOTHING_TO_PROMOTE"};
inline constexpr Reason kPromoteConflict{Code::kFailedPrecondition, "PROMOTE_CONFLICT"};
inline constexpr Reason kUnpublishedChanges{Code::kFailedPrecondition, "UNPUBLISHED_CHANGES"};
inline constexpr Reason kNoEarlierRelease{Code::kFailedPrecondition, "NO_EARLIER_RELEASE"};
inline constexpr Reason kLastAdministrator{Code::kFailedPrecondition, "LAST_ADMINISTRATOR"};
inline constexpr Reason kRolloutInProgress{Code::kFailedPrecondition, "ROLLOUT_IN_PROGRESS"};
inline constexpr Reason kRolloutStatus{Code::kFailedPrecondition, "ROLLOUT_STATUS"};
inline constexpr Reason kNothingToRollOut{Code::kFailedPrecondition, "NOTHING_TO_ROLL_OUT"};
inline constexpr Reason kRolloutNeeded{Code::kFailedPrecondition, "ROLLOUT_NEEDED"};
inline constexpr Reason kGateNeeded{Code::kFailedPrecondition, "GATE_NEEDED"};
inline constexpr Reason kEphemeral{Code::kFailedPrecondition, "EPHEMERAL"};
inline constexpr Reason kEndpointFailed{Code::kFailedPrecondition, "ENDPOINT_FAILED"};
inline constexpr Reason kWrongPassword{Code::kFailedPrecondition, "WRONG_PASSWORD"};
inline constexpr Reason kTooManyAttempts{Code::kResourceExhausted, "TOO_MANY_ATTEMPTS"};
inline constexpr Reason kApprovalRequired{Code::kFailedPrecondition, "APPROVAL_REQUIRED"};
inline constexpr Reason kOwnChange{Code::kFailedPrecondition, "OWN_CHANGE"};
inline constexpr Reason kRequestState{Code::kFailedPrecondition, "REQUEST_STATE"};
inline constexpr Reason kServiceHasNoApp{Code::kInvalidArgument, "SERVICE_HAS_NO_APP"};
// The call has not been made, and waits in the change request that the error names.
inline constexpr Reason kRequestOpened{Code::kFailedPrecondition, "REQUEST_OPENED"};
inline constexpr Reason kFrozen{Code::kFailedPrecondition, "FROZEN"};
inline constexpr Reason kRestorePending{Code::kFailedPrecondition, "RESTORE_PENDING"};
inline constexpr Reason kSchemaViolation{Code::kFailedPrecondition, "SCHEMA_VIOLATION"};
inline constexpr Reason kDrasticChange{Code::kFailedPrecondition, "DRASTIC_CHANGE"};
inline constexpr Reason kSecretKeyMissing{Code::kFailedPrecondition, "SECRET_KEY_MISSING"};
inline constexpr Reason kNotBound{Code::kFailedPrecondition, "NOT_BOUND"};
inline constexpr Reason kNoStableVersion{Code::kFailedPrecondition, "NO_STABLE_VERSION"};
inline constexpr Reason kNoRoute{Code::kFailedPrecondition, "NO_ROUTE"};
inline constexpr Reason kCanaryInProgress{Code::kFailedPrecondition, "CANARY_IN_PROGRESS"};
inline constexpr Reason kNoCanary{Code::kFailedPrecondition, "NO_CANARY"};
inline constexpr Reason kNothingToUndo{Code::kFailedPrecondition, "NOTHING_TO_UNDO"};
inline constexpr Reason kWorkloadDeleting{Code::kFailedPrecondition, "WORKLOAD_DELETING"};
inline constexpr Reason kClusterRefused{Code::kFailedPrecondition, "CLUSTER_REFUSED"};
inline constexpr Reason kClusterUnreachable{Code::kFailedPrecondition, "CLUSTER_UNREACHABLE"};

inline constexpr Reason kRateLimited{Code::kResourceExhausted, "RATE_LIMITED"};
inline constexpr Reason kOverloaded{Code::kResourceExhausted, "OVERLOADED"};

inline constexpr Reason kReplicaFull{Code::kUnavailable, "REPLICA_FULL"};
inline constexpr Reason kDatabaseUnavailable{Code::kUnavailable, "DATABASE_UNAVAILABLE"};
inline constexpr Reason kOutcomeUnknown{Code::kUnavailable, "OUTCOME_UNKNOWN"};
inline constexpr Reason kAdminUnavailable{Code::kUnavailable, "ADMIN_UNAVAILABLE"};
inline constexpr Reason kReplicaBehind{Code::kUnavailable, "REPLICA_BEHIND"};

}  // namespace reasons
}  // namespace serin
