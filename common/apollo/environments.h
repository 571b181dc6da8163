#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/model/id.h"

// Apollo writes environments in capitals, and takes PROD for PRO and FWS for FAT.
namespace serin::apollo {

// The environment called `name`, or else one whose name Apollo takes to mean the same.
std::optional<Id> FindEnvironment(const Id& name, const std::vector<Id>& environments);

// The name by which FindEnvironment finds `environment`.
std::string EnvironmentName(const Id& environment, const std::vector<Id>& environments);

}  // namespace serin::apollo
