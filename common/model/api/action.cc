#include "common/model/api/action.h"

namespace serin::rpc {
namespace {

const google::protobuf::FieldDescriptor* OptionsFieldOf(const Message& request) {
  return request.GetDescriptor()->FindFieldByName("change_options");
}

}  // namespace

std::optional<v1::Action> AsAction(const Message& request) {
  const google::protobuf::Descriptor& type = *v1::Action::descriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->message_type() != request.GetDescriptor()) continue;
    v1::Action action;
    v1::Action::GetReflection()->MutableMessage(&action, type.field(i))->CopyFrom(request);
    return action;
  }
  return std::nullopt;
}

const v1::ChangeOptions& ChangeOptionsOf(const Message& request) {
  const auto* field = OptionsFieldOf(request);
  if (field == nullptr) return v1::ChangeOptions::default_instance();
  return static_cast<const v1::ChangeOptions&>(request.GetReflection()->GetMessage(request, field));
}

v1::ChangeOptions& MutableChangeOptions(Message& request) {
  return static_cast<v1::ChangeOptions&>(
      *request.GetReflection()->MutableMessage(&request, OptionsFieldOf(request)));
}

bool IsDryRun(const Message& request) {
  return request.GetReflection()->GetBool(
      request, request.GetDescriptor()->FindFieldByName("validate_only"));
}

}  // namespace serin::rpc
