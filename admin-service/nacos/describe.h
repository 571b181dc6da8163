#pragma once

#include <string>

#include "serin/v1/nacos.pb.h"

// Bindings and users in words, for messages and for those who review a change.
namespace serin::admin {

// `Nacos's group "shop"`.
std::string DescribeSource(const v1::NacosName& source);
// "app shop", "cluster eu" or "namespace db of app shop in cluster eu".
std::string DescribeTarget(const v1::NacosBinding& binding);
// A line for each.
std::string DescribePermissions(const v1::NacosUser& user);

}  // namespace serin::admin
