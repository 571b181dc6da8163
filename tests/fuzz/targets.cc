#include "tests/fuzz/targets.h"

#include <cmath>
#include <stdexcept>

#include "absl/strings/str_split.h"
#include "utf8.h"

#include "common/model/format.h"
#include "common/model/formats/properties.h"
#include "common/model/registry/names.h"
#include "common/model/registry/selector.h"
#include "common/model/resolution/ip_address.h"
#include "common/model/resource_name.h"
#include "common/net/http/target.h"
#include "common/net/rpc/bytes.h"
#include "config-service/protocols/apollo/cursors.h"
#include "config-service/protocols/nacos/grpc/payload.h"
#include "config-service/protocols/nacos/http/listening_configs.h"
#include "config-service/protocols/nacos/http/parameters.h"

namespace serin::fuzz {
namespace {

void Promise(bool is_kept, const char* what) {
  if (!is_kept) throw std::logic_error(what);
}

// Whether it was accepted. A refusal goes into JSON, headers and logs, whatever the input was.
template <typename T>
bool Accepted(const absl::StatusOr<T>& result) {
  if (result.ok()) return true;
  const absl::string_view message = result.status().message();
  Promise(!absl::IsInternal(result.status()), "bad input is the caller's fault");
  Promise(!message.empty() && utf8::is_valid(message.begin(), message.end()) &&
              message.find_first_of("\r\n") == absl::string_view::npos,
          "a refusal is one line of UTF-8");
  return false;
}

void FuzzProperties(absl::string_view input) {
  if (!utf8::is_valid(input.begin(), input.end())) return;
  const auto parsed = ParseProperties(input);
  if (!Accepted(parsed)) return;
  for (const Escaping escaping : {Escaping::kLeast, Escaping::kLikeJava}) {
    const auto again = ParseProperties(WriteProperties(parsed->properties, escaping));
    Promise(again.ok() && again->properties == parsed->properties,
            "properties are read back as written");
  }
}

void FuzzNames(absl::string_view input) {
  if (const auto name = ResourceName::Parse(input); Accepted(name)) {
    const auto again = ResourceName::Parse(name->str());
    Promise(again.ok() && *again == *name && again->str() == name->str(),
            "a name is read back as written");
  }
  for (int kind = 0; kind <= static_cast<int>(IdKind::kToken); ++kind) {
    const auto id = Id::Parse(static_cast<IdKind>(kind), input);
    if (!Accepted(id)) continue;
    const auto again = Id::Parse(static_cast<IdKind>(kind), id->str());
    Promise(again.ok() && again->str() == id->str(), "an id is read back as written");
  }
  if (const auto address = registry::InstanceAddress::Parse(input); Accepted(address)) {
    const auto again = registry::InstanceAddress::Parse(address->id().str());
    Promise(again.ok() && again->id() == address->id(), "an instance's address has one spelling");
  }
  Accepted(IpRange::Parse(input));
}

void FuzzSelectors(absl::string_view input) {
  const auto selector = registry::Selector::Parse(input);
  if (Accepted(selector))
    Promise(selector->Matches({}, {}), "a subscriber without labels gets every instance");
}

// The input is a request's target.
void FuzzApollo(absl::string_view input) {
  namespace apollo = config::apollo;
  Accepted(apollo::ParseCursors(input));
  apollo::HighestIdInMessages(input, absl::UnixEpoch());
  const auto target = http::Target::Parse(input);
  if (!Accepted(target)) return;
  Accepted(apollo::ParseCursors(target->Parameter("notifications")));
  Accepted(
      apollo::ParseCursor(target->Parameter("namespace"), target->Parameter("notificationId")));
  apollo::HighestIdInMessages(target->Parameter("messages"), absl::UnixEpoch());
  const auto key = apollo::ReleaseKey::Parse(target->Parameter("releaseKey"));
  Promise(apollo::ReleaseKey::Parse(key.str()).revision == key.revision,
          "a release key keeps its revision");
}

void ReadEverything(const config::nacos_api::Parameters& parameters) {
  Accepted(parameters.Metadata());
  Accepted(parameters.Integer("revision"));
  Accepted(parameters.Flag("ephemeral"));
  if (const auto weight = parameters.Number("weight"); Accepted(weight)) {
    Promise(std::isfinite(weight->value_or(0)), "a number is finite");
  }
  if (const auto instance = parameters.Instance(Id("dev")); Accepted(instance)) {
    const auto again = registry::ParseInstanceName(instance->str());
    Promise(again.ok() && *again == *instance,
            "the admin service takes the name that a replica makes");
  }
}

void PlaceConfig(const nacos::ConfigName& spelled) {
  const auto name = nacos::ConfigName::From(spelled.tenant, spelled.group, spelled.data_id);
  if (!Accepted(name)) return;
  const nacos::Target distinct{nacos::DistinctApp(name->group),
                               nacos::DistinctCluster(name->tenant),
                               nacos::DistinctNamespace(*name)};
  const auto parsed = ResourceName::Parse(distinct.In(Id("dev")).str());
  Promise(parsed.ok() && *parsed == distinct.In(Id("dev")), "every name can be given a namespace");
  const std::optional<Id> by_rule = nacos::NamespaceFor(name->data_id);
  Promise(!by_rule || FormatOf(by_rule->str()) == FormatOf(distinct.ns.str()),
          "a distinct namespace has the rule's format");
}

// The input is a gRPC message. One with a line break is also tried as a type and then its JSON.
void FuzzNacosPayload(absl::string_view input) {
  namespace api = config::nacos_api;
  Accepted(api::ParsePayload(std::string(input)));
  const std::pair<std::string, std::string> parts = absl::StrSplit(input, absl::MaxSplits('\n', 1));
  if (!utf8::is_valid(parts.first.begin(), parts.first.end())) return;
  const auto message =
      api::ParsePayload(rpc::FromBuffer(api::FramePayload(parts.first, {parts.second})));
  if (!Accepted(message)) return;
  Promise(message->metadata.type() == parts.first, "a payload is read back as framed");
  const auto check = []<typename Body>(const Body& body) {
    if constexpr (std::is_base_of_v<google::protobuf::Message, Body>)
      Promise(Body().ParseFromString(body.SerializeAsString()), "all text in a request is UTF-8");
    if constexpr (requires { body.data_id(); })
      PlaceConfig({body.tenant(), body.group(), body.data_id()});
  };
  std::visit(check, message->body);
}

// The input is a query.
void FuzzNacos(absl::string_view input) {
  using config::nacos_api::Parameters;
  const auto parameters = Parameters::Of({.method = "POST", .target = "/?" + std::string(input)});
  if (!Accepted(parameters)) return;
  ReadEverything(*parameters);
  if (const auto listens =
          config::nacos_api::ParseListeningConfigs(parameters->Text("Listening-Configs"));
      Accepted(listens)) {
    for (const auto& [name, md5] : *listens) PlaceConfig(name);
  }
  if (const auto beat = Parameters::OfObject("beat", parameters->Text("beat")); Accepted(beat)) {
    ReadEverything(beat->Over(*parameters));
  }
  if (const auto batch = Parameters::OfList("instances", parameters->Text("instances"));
      Accepted(batch)) {
    for (const Parameters& instance : *batch) ReadEverything(instance.Over(*parameters));
  }
}

}  // namespace

const std::map<std::string, Target>& Targets() {
  static const std::map<std::string, Target> kTargets{
      {"apollo", FuzzApollo}, {"nacos", FuzzNacos},           {"nacos-payload", FuzzNacosPayload},
      {"names", FuzzNames},   {"properties", FuzzProperties}, {"selectors", FuzzSelectors}};
  return kTargets;
}

}  // namespace serin::fuzz
