#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/calls/context.h"
#include "common/access/policy.h"
#include "common/db/pool.h"

namespace serin::admin {

// What all methods that write have in common: the transaction, `request_id`, `validate_only`, the
// audit row and the change log.
class Mutation {
 public:
  using Handler = std::function<absl::Status(Write&, const rpc::Message&, rpc::Message& reply)>;

  // Fails if the method's request lacks the common fields.
  static absl::StatusOr<Mutation> Of(const rpc::Method& method, Handler handler);

  // Returns the serialized reply. One with a `revision` field gets the revision that was made.
  absl::StatusOr<std::string> Run(db::Pool& pool, const Actor& actor, const rpc::Message& request,
                                  absl::Time deadline) const;

 private:
  using Field = google::protobuf::FieldDescriptor;

  Mutation(const rpc::Method& method, Policy policy, Handler handler);
  absl::StatusOr<std::string> Apply(Write& write, const rpc::Message& request,
                                    const std::string& request_json) const;
  absl::StatusOr<std::string> Validate(Write& write, const rpc::Message& request) const;

  const rpc::Method* method_;
  Policy policy_;
  Handler handler_;
  const Field* request_id_;
  const Field* validate_only_;
  const Field* revision_;
};

}  // namespace serin::admin
