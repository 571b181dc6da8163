#pragma once

#include <string>

#include "common/model/formats/tree.h"
#include "config-service/protocols/spring/documents.h"

// YAML's scalars as Spring Boot reads them: by version 1.1, except that a date stays text.
namespace serin::config::spring {

Setting SettingOf(std::string key, const Tree& scalar);

// A key that is written without quotes. One that is not text, such as 404, gets brackets.
std::string KeyOfPlain(const std::string& name);

}  // namespace serin::config::spring
