#include "common/model/api/field_path.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace serin::rpc {

absl::StatusOr<FieldPath> FieldPath::Find(const google::protobuf::Descriptor& type,
                                          absl::string_view path) {
  const auto missing = [&] {
    return absl::InternalError(absl::StrCat(type.full_name(), " has no string field ", path));
  };
  FieldPath found;
  const google::protobuf::Descriptor* within = &type;
  for (const absl::string_view name : absl::StrSplit(path, '.')) {
    const auto* field = within == nullptr ? nullptr : within->FindFieldByName(std::string(name));
    if (field == nullptr || field->is_repeated()) return missing();
    found.fields_.push_back(field);
    within = field->message_type();
  }
  if (found.fields_.back()->type() != google::protobuf::FieldDescriptor::TYPE_STRING) {
    return missing();
  }
  return found;
}

std::string FieldPath::Read(const Message& message) const {
  const Message* within = &message;
  for (size_t i = 0; i + 1 < fields_.size(); ++i) {
    within = &within->GetReflection()->GetMessage(*within, fields_[i]);
  }
  return within->GetReflection()->GetString(*within, fields_.back());
}

}  // namespace serin::rpc
