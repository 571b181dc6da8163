#include "common/apollo/environments.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace serin::apollo {
namespace {

Id Canonical(const Id& name) {
  if (name.key() == "prod") return Id("pro");
  return name.key() == "fws" ? Id("fat") : name;
}

}  // namespace

std::optional<Id> FindEnvironment(const Id& name, const std::vector<Id>& environments) {
  auto found = std::ranges::find(environments, name);
  if (found == environments.end())
    found = std::ranges::find(environments, Canonical(name), Canonical);
  return found == environments.end() ? std::nullopt : std::optional(*found);
}

std::string EnvironmentName(const Id& environment, const std::vector<Id>& environments) {
  const Id fallback = Canonical(environment);
  return absl::AsciiStrToUpper(
      FindEnvironment(fallback, environments) == environment ? fallback.str() : environment.str());
}

}  // namespace serin::apollo
