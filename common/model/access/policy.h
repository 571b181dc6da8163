#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/access/rights.h"
#include "common/model/api/field_path.h"

namespace serin {

// The resource that a permission is checked on.
struct PermissionTarget {
  // A resource's name or a scope. Empty text is the whole installation.
  static absl::StatusOr<PermissionTarget> Parse(const std::string& text);

  Scope scope;
  // The user whom it belongs to, if any.
  Id account;
};

// A method's options, as its .proto file declares them.
bool IsUrgent(const rpc::Method& method);
bool IsLarge(const rpc::Method& method);
bool HasLargeReply(const rpc::Method& method);
bool IsForNacosUsers(const rpc::Method& method);

// What a management method's `needs` options ask of its caller.
class Policy {
 public:
  // Fails for a method that would be open to anyone, or whose options name no real field.
  static absl::StatusOr<Policy> Of(const rpc::Method& method);

  // OK if `rights` meet every requirement for this request.
  absl::Status Check(const Rights& rights, const rpc::Message& request) const;

  // The lower-case id of the app that the request is about. Empty if it names none.
  std::string AppIn(const rpc::Message& request) const;
  // What the request says it is about. Empty for a method on the whole installation.
  std::string ResourceIn(const rpc::Message& request) const;

 private:
  struct Need {
    v1::Requirement requirement;
    std::optional<rpc::FieldPath> resource;
  };

  static absl::Status CheckOne(const Need& need, const Rights& rights, const rpc::Message& request);

  std::vector<Need> needs_;
};

}  // namespace serin
