#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/api/methods.h"

namespace serin::rpc {

// The way to a string field through nested messages, such as "app.name".
class FieldPath {
 public:
  // Fails unless `path` leads through singular fields to a string.
  static absl::StatusOr<FieldPath> Find(const google::protobuf::Descriptor& type,
                                        absl::string_view path);

  // Empty if the field, or a message on the way, is unset.
  std::string Read(const Message& message) const;

 private:
  std::vector<const google::protobuf::FieldDescriptor*> fields_;
};

}  // namespace serin::rpc
