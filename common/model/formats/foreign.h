#pragma once

#include <string>

#include "absl/strings/string_view.h"

// Formats that Serin does not read. Nearly any text parses as properties, so they must be told.
namespace serin {

// The format that a file's name says it has, such as "TOML". Empty if it is none of those.
std::string ForeignFormatOfFile(absl::string_view name);

// The same for a namespace, whose name may well end in `.env` or `.conf` and mean nothing by it.
std::string ForeignFormatOfNamespace(absl::string_view name);

// Why `text` is not meant as properties, such as "line 3 looks like dotenv". Empty if it may be.
std::string WhyNotProperties(absl::string_view text);

}  // namespace serin
