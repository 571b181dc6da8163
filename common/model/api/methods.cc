#include "common/model/api/methods.h"

#include "google/protobuf/descriptor_database.h"

#include "common/base/error.h"

namespace serin::rpc {
namespace {

using google::protobuf::DescriptorPool;
using google::protobuf::FileDescriptor;

void AppendMethods(const FileDescriptor& file, std::vector<const Method*>& methods) {
  for (int s = 0; s < file.service_count(); ++s) {
    for (int m = 0; m < file.service(s)->method_count(); ++m) {
      methods.push_back(file.service(s)->method(m));
    }
  }
}

}  // namespace

std::vector<const Method*> MethodsIn(absl::string_view package) {
  // Protobuf has no other way to list the files that were compiled in.
  std::vector<std::string> file_names;
  DescriptorPool::internal_generated_database()->FindAllFileNames(&file_names);
  std::vector<const Method*> methods;
  for (const std::string& name : file_names) {
    const FileDescriptor* file = DescriptorPool::generated_pool()->FindFileByName(name);
    if (file != nullptr && file->package() == package) AppendMethods(*file, methods);
  }
  return methods;
}

absl::StatusOr<const Method*> MethodTaking(const google::protobuf::Descriptor& request) {
  std::vector<const Method*> methods;
  AppendMethods(*request.file(), methods);
  std::erase_if(methods, [&](const Method* method) { return method->input_type() != &request; });
  if (methods.size() != 1) {
    return absl::InternalError(
        absl::StrCat(request.full_name(), " must be the request of exactly one method"));
  }
  return methods.front();
}

std::string PathOf(const Method& method) {
  return absl::StrCat("/", method.service()->full_name(), "/", method.name());
}

std::unique_ptr<Message> NewMessage(const google::protobuf::Descriptor& type) {
  return std::unique_ptr<Message>(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
}

absl::StatusOr<std::unique_ptr<Message>> ParseRequest(const Method& method,
                                                      const std::string& bytes) {
  std::unique_ptr<Message> request = NewMessage(*method.input_type());
  if (!request->ParseFromString(bytes)) {
    return Error(reasons::kInvalidField, "the request is not a valid ",
                 method.input_type()->full_name(), "; check that all its text is UTF-8");
  }
  return request;
}

}  // namespace serin::rpc
