#include "common/db/connection_string.h"

#include <libpq-fe.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include "common/base/byte_order_mark.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"

namespace serin::db {
namespace {

using Keywords = std::map<std::string, std::string>;

// `defaults`, with what `url` says over them.
absl::StatusOr<Keywords> KeywordsIn(const std::string& url, Keywords defaults) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> given(
      PQconninfoParse(url.c_str(), /*errmsg=*/nullptr), PQconninfoFree);
  if (url.empty() || given == nullptr) {
    // libpq's own message would repeat the password.
    return absl::InvalidArgumentError(
        "--database_url: expected a URL like postgresql://user:password@host:5432/serin");
  }
  for (const PQconninfoOption* option = given.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) defaults[option->keyword] = option->val;
  }
  return defaults;
}

std::string Joined(const Keywords& keywords) {
  std::string text;
  for (const auto& [keyword, value] : keywords) {
    absl::StrAppend(&text, keyword, "='",
                    absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"'", "\\'"}}), "' ");
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> WithPasswordFrom(const std::string& password_file,
                                             const std::string& url) {
  ASSIGN_OR_RETURN(Keywords keywords, KeywordsIn(url, {}));
  if (password_file.empty()) return url;
  const absl::StatusOr<std::string> text = files::ReadFile(password_file);
  RETURN_IF_ERROR(Prefixed("--database_password_file", text.status()));
  const std::string password(WithoutByteOrderMark(text->substr(0, text->find_first_of("\r\n"))));
  if (password.empty())
    return absl::InvalidArgumentError("--database_password_file: its first line is empty");
  if (!keywords.emplace("password", password).second) {
    return absl::InvalidArgumentError(
        "--database_password_file: --database_url has a password too");
  }
  return Joined(keywords);
}

absl::StatusOr<std::string> ConnectionString(const std::string& url,
                                             const std::string& application) {
  const Keywords defaults{
      {"application_name", application},   {"connect_timeout", "5"},  {"keepalives_idle", "10"},
      {"keepalives_interval", "2"},        {"keepalives_count", "3"}, {"tcp_user_timeout", "15000"},
      {"target_session_attrs", "primary"},
  };
  ASSIGN_OR_RETURN(Keywords keywords, KeywordsIn(url, defaults));
  keywords["client_encoding"] = "UTF8";
  return Joined(keywords);
}

// libpq gives no code for a failure to connect. A message in another language counts as an outage.
absl::Status AsSettingsError(const absl::Status& failure) {
  constexpr std::array kSigns{"authentication failed", "no password supplied", "pg_hba.conf",
                              "does not exist",        "permission denied",    ": invalid ",
                              "certificate",           "does not support SSL"};
  const auto is_in_message = [&failure](const char* sign) {
    return absl::StrContains(failure.message(), sign);
  };
  if (!absl::IsUnavailable(failure) || std::ranges::none_of(kSigns, is_in_message)) return failure;
  return absl::FailedPreconditionError(absl::StrCat("--database_url: ", failure.message()));
}

}  // namespace serin::db
