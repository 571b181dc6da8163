#include "admin-service/core/conventions.h"

#include <memory>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin {

using google::protobuf::FieldDescriptor;

std::string Describe(const ResourceName& name) {
  const ResourceName app_env = name.AppEnvironment();
  switch (name.kind()) {
    case NameKind::kEnvironment:
    case NameKind::kAppEnvironment:
      return "environment " + name.env.str();
    case NameKind::kApp:
      return "app " + name.app.str();
    case NameKind::kNamespaceDefinition:
      return absl::StrCat("namespace ", name.ns.str(), " in app ", name.app.str());
    case NameKind::kCluster:
      return absl::StrCat("cluster ", name.cluster.str(), " in ", app_env.target());
    case NameKind::kNamespace:
      return "namespace " + name.target();
    case NameKind::kBranch:
      return absl::StrCat("branch ", name.branch.str(), " of ", name.Namespace().target());
    case NameKind::kRelease:
      return absl::StrCat("release ", name.release, " of ", name.target());
    case NameKind::kAccessKey:
      return absl::StrCat("access key ", name.access_key.str(), " of ", app_env.target());
    case NameKind::kPipeline:
      if (name.app.empty()) return "shared pipeline " + name.pipeline.str();
      return absl::StrCat("pipeline ", name.pipeline.str(), " in app ", name.app.str());
    case NameKind::kGate:
      if (name.app.empty()) return "shared gate " + name.gate.str();
      return absl::StrCat("gate ", name.gate.str(), " in app ", name.app.str());
    case NameKind::kStrategy:
      return "strategy " + name.strategy.str();
    case NameKind::kRollout:
      return absl::StrCat("rollout ", name.rollout, " of ", app_env.target());
    case NameKind::kWorkload:
      return absl::StrCat("workload ", name.workload.str(), " of ", app_env.target());
    case NameKind::kChangeRequest:
      return absl::StrCat("change request ", name.request, " of ", name.app.str());
    case NameKind::kFreeze:
      return absl::StrCat("freeze ", name.freeze, " of ", name.env.str());
    case NameKind::kWebhook:
      return "webhook " + name.webhook.str();
    case NameKind::kUserGroup:
      return "group " + name.group.str();
    case NameKind::kEndpoint:
      return "endpoint " + name.endpoint.str();
    case NameKind::kService:
      return "service " + name.target();
    case NameKind::kInstance:
      return absl::StrCat("instance ", name.instance.str(), " of service ", name.target());
    case NameKind::kUser:
      return "user " + name.user.str();
    case NameKind::kToken:
      break;
  }
  return absl::StrCat("token ", name.token.str(), " of user ", name.user.str());
}

absl::Status CheckEtag(const std::string& given, const std::string& current,
                       absl::string_view what) {
  if (given.empty() || given == current) return absl::OkStatus();
  return Error(reasons::kStaleEtag, what, " has changed since etag ", Quote(given),
               "; read it again and repeat your change");
}

absl::Status ApplyUpdate(const google::protobuf::FieldMask& mask, const rpc::Message& update,
                         std::initializer_list<const char*> writable, rpc::Message& stored) {
  for (const std::string& path : mask.paths()) {
    if (path != "*" && !absl::c_linear_search(writable, path)) {
      return Error(reasons::kInvalidField, "update_mask has ", Quote(path),
                   ", but the fields that can be updated are ", absl::StrJoin(writable, ", "));
    }
  }
  const auto in_mask = [&mask](absl::string_view path) {
    return absl::c_linear_search(mask.paths(), path);
  };
  const auto& reflection = *update.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  for (const char* name : writable) {
    const FieldDescriptor* field = update.GetDescriptor()->FindFieldByName(name);
    const bool is_set = field->is_repeated() ? reflection.FieldSize(update, field) > 0
                                             : reflection.HasField(update, field);
    if (mask.paths().empty() ? is_set : in_mask(name) || in_mask("*")) fields.push_back(field);
  }
  const std::unique_ptr<rpc::Message> source(update.New());
  source->CopyFrom(update);
  reflection.SwapFields(source.get(), &stored, fields);
  return CheckTextFields(stored);
}

absl::Status CheckTextFields(const rpc::Message& message) {
  const auto& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (field->type() != FieldDescriptor::TYPE_STRING || field->is_repeated()) continue;
    RETURN_IF_ERROR(limits::CheckLength("the " + field->name(),
                                        message.GetReflection()->GetString(message, field),
                                        limits::kDescriptionBytes));
  }
  return absl::OkStatus();
}

absl::Status NotFound(const ResourceName& name) {
  return Error(reasons::kNotFound, Describe(name), " not found");
}

absl::Status AlreadyExists(const ResourceName& name) {
  return Error(reasons::kAlreadyExists, Describe(name), " already exists");
}

std::string TimeInWords(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone());
}

google::protobuf::Timestamp ToTimestamp(absl::Time time) {
  const timespec parts = absl::ToTimespec(time);
  google::protobuf::Timestamp timestamp;
  timestamp.set_seconds(parts.tv_sec);
  timestamp.set_nanos(static_cast<int32_t>(parts.tv_nsec));
  return timestamp;
}

}  // namespace serin::admin
