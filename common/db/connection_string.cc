#include "common/db/connection_string.h"

#include <libpq-fe.h>

#include <map>
#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace serin::db {

absl::StatusOr<std::string> ConnectionString(const std::string& url,
                                             const std::string& application) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> given(
      PQconninfoParse(url.c_str(), /*errmsg=*/nullptr), PQconninfoFree);
  if (url.empty() || given == nullptr) {
    // libpq's own message would repeat the password.
    return absl::InvalidArgumentError(
        "--database_url: expected a URL like postgresql://user:password@host:5432/serin");
  }
  std::map<std::string, std::string> options{
      {"application_name", application}, {"connect_timeout", "5"},  {"keepalives_idle", "10"},
      {"keepalives_interval", "2"},      {"keepalives_count", "3"}, {"tcp_user_timeout", "15000"},
  };
  for (const PQconninfoOption* option = given.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) options[option->keyword] = option->val;
  }
  options["client_encoding"] = "UTF8";

  std::string text;
  for (const auto& [keyword, value] : options) {
    absl::StrAppend(&text, keyword, "='",
                    absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"'", "\\'"}}), "' ");
  }
  return text;
}

}  // namespace serin::db
