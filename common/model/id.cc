#include "common/model/id.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin {
namespace {

struct IdRule {
  absl::string_view noun;
  size_t max_length = 64;
  absl::string_view punctuation = "_-.";
};

IdRule RuleFor(IdKind kind) {
  switch (kind) {
    case IdKind::kApp:
      return {"app"};
    case IdKind::kEnvironment:
      return {"environment"};
    case IdKind::kCluster:
      return {"cluster"};
    case IdKind::kNamespace:
      return {"namespace", 128};
    case IdKind::kBranch:
      return {"branch"};
    case IdKind::kAccessKey:
      return {"access key"};
    case IdKind::kPipeline:
      return {"pipeline"};
    case IdKind::kGate:
      return {"gate"};
    case IdKind::kStrategy:
      return {"strategy"};
    case IdKind::kEndpoint:
      return {"endpoint"};
    case IdKind::kWebhook:
      return {"webhook"};
    case IdKind::kWorkload:
      return {"workload", 52, "-"};
    case IdKind::kTenant:
      return {"tenant"};
    case IdKind::kGroup:
      return {"group", 128, "_-.:"};
    case IdKind::kService:
      return {"service", 512, "_-.:$+=,~*@#!&;?^|()[]{}"};
    case IdKind::kInstance:
      // The longest host name, port and cluster.
      return {"instance", 325, "_-.:[]%"};
    case IdKind::kUser:
      return {"user", 128, "_-.@+"};
    case IdKind::kToken:
      break;
  }
  return {"token"};
}

}  // namespace

Id::Id(std::string spelling)
    : spelling_(std::move(spelling)), key_(absl::AsciiStrToLower(spelling_)) {}

absl::StatusOr<Id> Id::Parse(IdKind kind, absl::string_view text) {
  constexpr absl::string_view kImpliedSuffix = ".properties";
  absl::string_view id = absl::StripAsciiWhitespace(text);
  while (kind == IdKind::kNamespace && absl::EndsWithIgnoreCase(id, kImpliedSuffix)) {
    id.remove_suffix(kImpliedSuffix.size());
  }
  const IdRule rule = RuleFor(kind);
  const auto allowed = [&rule](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains(rule.punctuation, c);
  };
  if (id.empty() || id.size() > rule.max_length || id.front() == '.' ||
      !std::all_of(id.begin(), id.end(), allowed)) {
    return Error(reasons::kInvalidName, Quote(text), " is not a valid ", rule.noun,
                 " name: use 1 to ", rule.max_length, " ASCII letters, digits and any of \"",
                 rule.punctuation, "\", with no dot first");
  }
  if (kind == IdKind::kService && (id.front() == '@' || absl::StrContains(id, "@@"))) {
    return Error(reasons::kInvalidName, Quote(text), " is not a valid service name: Nacos's ",
                 R"(clients put "@@" after the group, so it cannot have that, or start with "@")");
  }
  return Id(std::string(id));
}

const Id& DefaultCluster() {
  static const Id* const kId = new Id("default");
  return *kId;
}

const Id& DefaultNamespace() {
  static const Id* const kId = new Id("application");
  return *kId;
}

const Id& GrayBranch() {
  static const Id* const kId = new Id("gray");
  return *kId;
}

}  // namespace serin
