#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/core/context.h"
#include "common/db/pool.h"
#include "common/model/access/policy.h"

namespace serin::admin {

// An authenticated call, and the pool that its transactions use.
struct Call {
  absl::Status Transact(db::Access access, db::Work work) const {
    return pool.Transact(access, deadline, work, tenant);
  }

  Actor actor;
  absl::Time deadline;
  db::Pool& pool;
  // Whose share of the pool the call uses: that of the app that it is about, or else its user's.
  std::string tenant;
};

// The request as JSON, without its sensitive fields. Fails on a value that its type does not allow,
// such as a time after the year 9999.
absl::StatusOr<std::string> JsonForAudit(const rpc::Message& request);

// Sets the reply's `revision` field, if it has one and `revision` is not 0.
void NoteRevision(int64_t revision, rpc::Message& reply);

// Runs a method's handler with what all methods that write have in common: the transaction,
// `request_id`, `validate_only`, `change_options`, the audit row and the change log.
class Mutation {
 public:
  using Handler = std::function<absl::Status(Write&, const rpc::Message&, rpc::Message& reply)>;

  // Fails if the method's request lacks the common fields.
  static absl::StatusOr<Mutation> Of(const rpc::Method& method, Handler handler,
                                     std::string digest_key);

  // Returns the serialized reply. One with a `revision` field gets the revision that was made.
  // `create_request` is that of CreateChangeRequest, for a call that is blocked.
  absl::StatusOr<std::string> Run(const Call& call, const rpc::Message& request,
                                  const Mutation& create_request) const;

  // For a change request, which makes its stored call in a Write of its own.
  const Handler& handler() const { return handler_; }
  const Policy& policy() const { return policy_; }

 private:
  using Field = google::protobuf::FieldDescriptor;

  Mutation(const rpc::Method& method, Policy policy, Handler handler, std::string digest_key);
  Write NewWrite(const Read& read, const rpc::Message& request) const;
  absl::StatusOr<std::string> Validate(const Read& read, const rpc::Message& request) const;
  // Makes the call unless its `request_id` has been seen, and returns what to reply. `json` is the
  // request for the audit row.
  absl::StatusOr<std::string> ApplyOnce(const Read& read, const rpc::Message& request,
                                        const std::string& json,
                                        const Mutation& create_request) const;
  // Returns the name of the change request in which the call waits, or else fills in `reply`.
  absl::StatusOr<std::string> ApplyOrPutOff(const Read& read, const rpc::Message& request,
                                            const std::string& json, const Mutation& create_request,
                                            rpc::Message& reply) const;
  absl::Status Apply(const Read& read, const rpc::Message& request, const std::string& json,
                     rpc::Message& reply) const;

  const rpc::Method* method_;
  Policy policy_;
  Handler handler_;
  // Keys the digest of each request. It is not stored, or a dump of the database would let one test
  // guesses at a secret that a request held.
  std::string digest_key_;
  const Field* request_id_;
  const Field* validate_only_;
};

}  // namespace serin::admin
