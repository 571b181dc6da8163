#include "client/migrate/mysql_tls.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::cli {
namespace {

using TlsMode = MySqlTls::Mode;

// What a URL says. Each is unset if it is silent.
struct TlsOptions {
  std::optional<TlsMode> mode;
  std::optional<std::string> authority_file;
  std::optional<bool> use_ssl;
  std::optional<bool> require_ssl;
  // MySQL's `verifyServerCertificate`.
  std::optional<bool> verify;
  // MariaDB's `trustServerCertificate` and `disableSslHostnameVerification`.
  std::optional<bool> trust;
  std::optional<bool> skip_name;
  std::optional<bool> use_system_authorities;
  // The names of the others that are about TLS.
  std::vector<std::string> unsupported;
};

// Without letter case, `-` and `_`, in which the connectors differ.
std::string FoldedSpelling(const std::string& text) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(text), {{"-", ""}, {"_", ""}});
}

std::optional<TlsMode> TlsModeNamed(const std::string& text) {
  const std::map<std::string, TlsMode> modes = {{"disabled", TlsMode::kDisabled},
                                                {"disable", TlsMode::kDisabled},
                                                {"false", TlsMode::kDisabled},
                                                {"0", TlsMode::kDisabled},
                                                {"preferred", TlsMode::kPreferred},
                                                {"required", TlsMode::kRequired},
                                                {"trust", TlsMode::kRequired},
                                                {"verifyca", TlsMode::kVerifyCa},
                                                {"verifyfull", TlsMode::kVerifyIdentity},
                                                {"verifyidentity", TlsMode::kVerifyIdentity},
                                                {"true", TlsMode::kVerifyIdentity},
                                                {"1", TlsMode::kVerifyIdentity}};
  const auto found = modes.find(FoldedSpelling(text));
  return found == modes.end() ? std::nullopt : std::optional(found->second);
}

std::optional<bool> TruthNamed(const std::string& text) {
  bool truth = false;
  return absl::SimpleAtob(text, &truth) ? std::optional(truth) : std::nullopt;
}

// MariaDB's connector also takes a resource of Java's, or the certificate itself.
std::optional<std::string> FileNamed(const std::string& text) {
  if (text.empty() || absl::StartsWith(text, "classpath:") || absl::StartsWith(text, "-----"))
    return std::nullopt;
  return text;
}

template <typename T>
absl::Status SetTlsOption(std::optional<T>& option, const std::string& name,
                          const std::optional<T>& value, absl::string_view expected) {
  if (!value) return Error(reasons::kInvalidField, name, " takes ", expected);
  if (option && option != value)
    return Error(reasons::kInvalidField, name, " is given twice, with different values");
  option = value;
  return absl::OkStatus();
}

bool IsAboutTls(const std::string& folded_name) {
  return std::ranges::any_of(
      std::array{"ssl", "tls", "truststore", "keystore", "certificate"},
      [&](const char* word) { return absl::StrContains(folded_name, word); });
}

absl::StatusOr<TlsOptions> ReadTlsOptions(const UrlParameters& parameters) {
  TlsOptions options;
  const std::map<std::string, std::optional<bool>*> flags = {
      {"usessl", &options.use_ssl},
      {"requiressl", &options.require_ssl},
      {"verifyservercertificate", &options.verify},
      {"trustservercertificate", &options.trust},
      {"disablesslhostnameverification", &options.skip_name},
      {"fallbacktosystemtruststore", &options.use_system_authorities}};
  for (const auto& [name, value] : parameters) {
    const std::string key = FoldedSpelling(name);
    if (key == "sslmode") {
      RETURN_IF_ERROR(SetTlsOption(options.mode, name, TlsModeNamed(value),
                                   "DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY"));
    } else if (key == "sslca" || key == "serversslcert") {
      RETURN_IF_ERROR(
          SetTlsOption(options.authority_file, name, FileNamed(value), "the path of a PEM file"));
    } else if (const auto flag = flags.find(key); flag != flags.end()) {
      RETURN_IF_ERROR(SetTlsOption(*flag->second, name, TruthNamed(value), "true or false"));
    } else if (IsAboutTls(key)) {
      options.unsupported.push_back(name);
    }
  }
  return options;
}

// By the options from before `sslMode`. Unset if they say nothing.
absl::StatusOr<std::optional<TlsMode>> LegacyTlsMode(const TlsOptions& options, bool is_mariadb) {
  if (options.use_ssl == false) {
    if (options.require_ssl != true && options.verify != true) return TlsMode::kDisabled;
    return Error(reasons::kInvalidField,
                 "useSSL=false contradicts requireSSL or verifyServerCertificate; give an sslMode");
  }
  const TlsMode verified =
      options.skip_name == true ? TlsMode::kVerifyCa : TlsMode::kVerifyIdentity;
  if (options.trust == false || (is_mariadb && options.use_ssl && !options.trust)) return verified;
  if (options.verify == true) return TlsMode::kVerifyCa;
  if (options.require_ssl == false) return TlsMode::kPreferred;
  // Where MySQL's connector would fall back to clear text, which none of these asks for.
  if (options.use_ssl || options.require_ssl || options.verify || options.trust)
    return TlsMode::kRequired;
  return options.skip_name ? std::optional(verified) : std::nullopt;
}

bool IsLoopbackHost(const std::string& host) {
  in_addr v4{};
  in6_addr v6{};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1)
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  if (inet_pton(AF_INET6, host.c_str(), &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
  return absl::EqualsIgnoreCase(host, "localhost");
}

}  // namespace

absl::StatusOr<MySqlTls> MySqlTls::FromUrl(const std::string& scheme, const std::string& host,
                                           const UrlParameters& parameters) {
  ASSIGN_OR_RETURN(const TlsOptions options, ReadTlsOptions(parameters));
  std::optional<Mode> asked = options.mode;
  if (!asked) {
    ASSIGN_OR_RETURN(asked, LegacyTlsMode(options, scheme == "mariadb"));
  }
  MySqlTls tls{
      .mode = asked.value_or(IsLoopbackHost(host) ? Mode::kPreferred : Mode::kVerifyIdentity),
      .authority_file = options.authority_file.value_or("")};
  if (tls.mode == Mode::kDisabled) {
    if (!options.authority_file) return tls;
    return Error(reasons::kInvalidField, "the URL turns TLS off, but names a certificate to trust");
  }
  if (!options.unsupported.empty()) {
    return Error(reasons::kInvalidField, "cannot honour ", QuoteSome(options.unsupported),
                 " in the URL; use only sslMode, and ssl-ca=FILE with the certificates to trust "
                 "as PEM");
  }
  // Anybody can have a certificate from one of the system's authorities, so only its name proves
  // anything.
  const bool skips_name = tls.mode == Mode::kVerifyCa && options.authority_file;
  if (!skips_name && (options.authority_file || tls.mode == Mode::kVerifyCa))
    tls.mode = Mode::kVerifyIdentity;
  if (tls.mode == Mode::kVerifyIdentity && !options.authority_file &&
      options.use_system_authorities == false) {
    return Error(reasons::kInvalidField,
                 "fallbackToSystemTrustStore=false leaves nobody to trust; add ssl-ca=FILE");
  }
  return tls;
}

}  // namespace serin::cli
