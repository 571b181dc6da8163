#include "common/model/resource_name.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"

namespace serin {
namespace {

struct Collection {
  absl::string_view word;
  IdKind kind;
  Id ResourceName::* part;
};

// In the order in which they appear in a name.
constexpr std::array<Collection, 18> kCollections{{
    {"apps", IdKind::kApp, &ResourceName::app},
    {"envs", IdKind::kEnvironment, &ResourceName::env},
    {"clusters", IdKind::kCluster, &ResourceName::cluster},
    {"namespaces", IdKind::kNamespace, &ResourceName::ns},
    {"branches", IdKind::kBranch, &ResourceName::branch},
    {"keys", IdKind::kAccessKey, &ResourceName::access_key},
    {"pipelines", IdKind::kPipeline, &ResourceName::pipeline},
    {"gates", IdKind::kGate, &ResourceName::gate},
    {"strategies", IdKind::kStrategy, &ResourceName::strategy},
    {"workloads", IdKind::kWorkload, &ResourceName::workload},
    {"webhooks", IdKind::kWebhook, &ResourceName::webhook},
    {"endpoints", IdKind::kEndpoint, &ResourceName::endpoint},
    {"tenants", IdKind::kTenant, &ResourceName::tenant},
    {"groups", IdKind::kGroup, &ResourceName::group},
    {"services", IdKind::kService, &ResourceName::service},
    {"instances", IdKind::kInstance, &ResourceName::instance},
    {"users", IdKind::kUser, &ResourceName::user},
    {"tokens", IdKind::kToken, &ResourceName::token},
}};

struct Series {
  absl::string_view word;
  int64_t ResourceName::* part;
};

// The collections whose members are numbered. They come last in a name.
constexpr std::array<Series, 4> kSeries{{
    {"releases", &ResourceName::release},
    {"rollouts", &ResourceName::rollout},
    {"requests", &ResourceName::request},
    {"freezes", &ResourceName::freeze},
}};

struct Example {
  NameKind kind;
  absl::string_view name;
};

// One name of each shape that a name may have. Errors show the first of its kind.
constexpr std::array<Example, 26> kExamples{{
    {NameKind::kEnvironment, "envs/prod"},
    {NameKind::kApp, "apps/shop"},
    {NameKind::kNamespaceDefinition, "apps/shop/namespaces/application"},
    {NameKind::kAppEnvironment, "apps/shop/envs/prod"},
    {NameKind::kCluster, "apps/shop/envs/prod/clusters/default"},
    {NameKind::kNamespace, "apps/shop/envs/prod/clusters/default/namespaces/application"},
    {NameKind::kBranch,
     "apps/shop/envs/prod/clusters/default/namespaces/application/branches/gray"},
    {NameKind::kRelease, "apps/shop/envs/prod/clusters/default/namespaces/application/releases/3"},
    {NameKind::kRelease,
     "apps/shop/envs/prod/clusters/default/namespaces/application/branches/gray/releases/3"},
    {NameKind::kAccessKey, "apps/shop/envs/prod/keys/1f0c9a2b7d3e"},
    {NameKind::kPipeline, "apps/shop/pipelines/careful"},
    {NameKind::kGate, "apps/shop/gates/errors"},
    {NameKind::kPipeline, "pipelines/careful"},
    {NameKind::kGate, "gates/errors"},
    {NameKind::kStrategy, "strategies/careful"},
    {NameKind::kRollout, "apps/shop/envs/prod/rollouts/7"},
    {NameKind::kWorkload, "apps/shop/envs/prod/workloads/web"},
    {NameKind::kChangeRequest, "apps/shop/requests/7"},
    {NameKind::kFreeze, "envs/prod/freezes/3"},
    {NameKind::kWebhook, "webhooks/chat"},
    {NameKind::kUserGroup, "groups/oncall"},
    {NameKind::kEndpoint, "endpoints/prometheus"},
    {NameKind::kService, "envs/prod/tenants/public/groups/DEFAULT_GROUP/services/orders"},
    {NameKind::kInstance,
     "envs/prod/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/"
     "10.0.0.7:8080:DEFAULT"},
    {NameKind::kUser, "users/ada"},
    {NameKind::kToken, "users/ada/tokens/ci"},
}};

std::vector<absl::string_view> PartsOf(absl::string_view name) {
  constexpr int kMostSlashes = 12;
  return absl::StrSplit(name, absl::MaxSplits('/', kMostSlashes));
}

// Whether `parts` has the collections of one of the examples, and an id after each.
bool HasKnownShape(const std::vector<absl::string_view>& parts) {
  static const auto* const kShapes = new std::vector<std::vector<absl::string_view>>(
      ToVector(kExamples, [](const Example& example) { return PartsOf(example.name); }));
  return std::ranges::any_of(*kShapes, [&parts](const auto& shape) {
    if (shape.size() != parts.size()) return false;
    for (size_t i = 0; i < parts.size(); i += 2) {
      if (parts[i] != shape[i]) return false;
    }
    return true;
  });
}

absl::Status NotAName(absl::string_view text, std::initializer_list<NameKind> expected) {
  const auto example = [](std::string* out, NameKind kind) {
    absl::StrAppend(out, std::ranges::find(kExamples, kind, &Example::kind)->name);
  };
  return Error(reasons::kInvalidName, "expected a resource name like ",
               absl::StrJoin(expected, " or ", example), ", but got ", Quote(text, 300));
}

absl::StatusOr<ResourceName> ParseAnyKind(absl::string_view text,
                                          std::initializer_list<NameKind> expected) {
  const std::vector<absl::string_view> parts = PartsOf(text);
  if (!HasKnownShape(parts)) return NotAName(text, expected);

  ResourceName name;
  for (size_t i = 0; i < parts.size(); i += 2) {
    const absl::string_view id = parts[i + 1];
    const auto* collection = std::ranges::find(kCollections, parts[i], &Collection::word);
    if (collection != kCollections.end()) {
      ASSIGN_OR_RETURN(name.*collection->part, Id::Parse(collection->kind, id));
      continue;
    }
    int64_t& number = name.*std::ranges::find(kSeries, parts[i], &Series::word)->part;
    if (!absl::SimpleAtoi(id, &number) || number < 1) {
      return Error(reasons::kInvalidName, Quote(id), " is not a ", absl::StripSuffix(parts[i], "s"),
                   " number: they start at 1");
    }
  }
  return name;
}

}  // namespace

absl::StatusOr<ResourceName> ResourceName::Parse(absl::string_view text) {
  return ParseAnyKind(text, {NameKind::kApp, NameKind::kNamespace});
}

absl::StatusOr<ResourceName> ResourceName::Parse(absl::string_view text,
                                                 std::initializer_list<NameKind> accepted) {
  ASSIGN_OR_RETURN(ResourceName name, ParseAnyKind(text, accepted));
  if (std::ranges::find(accepted, name.kind()) == accepted.end()) return NotAName(text, accepted);
  return name;
}

NameKind ResourceName::kind() const {
  if (!token.empty()) return NameKind::kToken;
  if (!user.empty()) return NameKind::kUser;
  if (!access_key.empty()) return NameKind::kAccessKey;
  if (!pipeline.empty()) return NameKind::kPipeline;
  if (!gate.empty()) return NameKind::kGate;
  if (!strategy.empty()) return NameKind::kStrategy;
  if (rollout != 0) return NameKind::kRollout;
  if (!workload.empty()) return NameKind::kWorkload;
  if (!endpoint.empty()) return NameKind::kEndpoint;
  if (request != 0) return NameKind::kChangeRequest;
  if (freeze != 0) return NameKind::kFreeze;
  if (!webhook.empty()) return NameKind::kWebhook;
  if (!instance.empty()) return NameKind::kInstance;
  if (!service.empty()) return NameKind::kService;
  if (!group.empty()) return NameKind::kUserGroup;
  if (release != 0) return NameKind::kRelease;
  if (!branch.empty()) return NameKind::kBranch;
  if (!ns.empty()) return env.empty() ? NameKind::kNamespaceDefinition : NameKind::kNamespace;
  if (!cluster.empty()) return NameKind::kCluster;
  if (app.empty()) return NameKind::kEnvironment;
  return env.empty() ? NameKind::kApp : NameKind::kAppEnvironment;
}

std::string ResourceName::str() const {
  std::string text;
  for (const Collection& collection : kCollections) {
    const Id& id = this->*collection.part;
    if (!id.empty())
      absl::StrAppend(&text, text.empty() ? "" : "/", collection.word, "/", id.str());
  }
  for (const Series& series : kSeries) {
    if (this->*series.part != 0) absl::StrAppend(&text, "/", series.word, "/", this->*series.part);
  }
  return text;
}

std::string ResourceName::key() const { return absl::AsciiStrToLower(str()); }

std::string ResourceName::target() const {
  std::string text;
  for (const Id* id : {&app, &env, &cluster, &ns, &pipeline, &gate, &strategy, &webhook, &endpoint,
                       &tenant, &group, &service, &user, &token}) {
    if (!id->empty()) absl::StrAppend(&text, text.empty() ? "" : "/", id->str());
  }
  if (!branch.empty()) absl::StrAppend(&text, "@", branch.str());
  return text;
}

ResourceName ResourceName::WithBranch(Id id) const {
  ResourceName name = Namespace();
  name.branch = std::move(id);
  return name;
}

ResourceName ResourceName::WithRelease(int64_t number) const {
  ResourceName name = *this;
  name.release = number;
  return name;
}

}  // namespace serin
