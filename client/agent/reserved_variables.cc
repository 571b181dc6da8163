#include "client/agent/reserved_variables.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::agent {
namespace {

// Patterns for fnmatch(3). Case counts, so that keys such as `path` and `home` stay free.
constexpr auto kReservedNames = std::to_array<const char*>(
    {// The loader and libc.
     "LD_*", "_RLD*", "DYLD_*", "GLIBC_*", "MALLOC_*", "GCONV_PATH", "GETCONF_DIR", "LOCPATH",
     "NLSPATH", "NIS_PATH", "HOSTALIASES", "LOCALDOMAIN", "RES_OPTIONS", "RESOLV_*", "TZDIR",
     "TERMINFO*", "TERMCAP", "*SAN_OPTIONS", "*SAN_SYMBOLIZER_PATH",
     // Where programs, their settings and their files are.
     "PATH", "HOME", "TMPDIR", "TMP", "TEMP", "XDG_*", "LIBRARY_PATH", "CPATH", "*_PLUGIN_PATH",
     "GIO_*", "GTK_*", "DBUS_*", "SYSTEMD_*", "LISTEN_FDS", "LISTEN_PID", "NOTIFY_SOCKET",
     "CREDENTIALS_DIRECTORY",
     // Shells, and the commands that programs start.
     "SHELL", "SHELLOPTS", "BASH*", "ENV", "IFS", "CDPATH", "FPATH", "GLOBIGNORE", "PS[0-4]",
     "PROMPT_COMMAND", "ZDOTDIR", "INPUTRC", "EDITOR", "VISUAL", "PAGER", "MANPAGER", "BROWSER",
     "LESSOPEN", "LESSCLOSE", "*_ASKPASS*", "SSH_AUTH_SOCK", "SSH_SK_*", "RSYNC_RSH",
     "RSYNC_CONNECT_PROG", "TAR_OPTIONS", "AWKPATH", "AWKLIBPATH", "MAKEFLAGS", "MAKEFILES", "CC",
     "CXX",
     // The JVM. Start scripts pass it variables such as CATALINA_OPTS.
     "JAVA_*", "_JAVA_*", "JDK_*", "JRE_HOME", "JVM_*", "*_JAVA_OPTIONS", "*_OPTS", "*CLASSPATH",
     "LOADER_PATH", "LOADER_MAIN", "CATALINA_HOME", "CATALINA_BASE", "MAVEN_ARGS",
     "GRADLE_USER_HOME", "LOG4J_*",
     // Python.
     "PYTHON*", "_PYTHON*", "__PYVENV_*", "VIRTUAL_ENV", "CONDA_*", "PIP_*", "UV_*",
     "GUNICORN_CMD_ARGS",
     // Node and its kin.
     "NODE_OPTIONS", "NODE_PATH", "NODE_EXTRA_CA_CERTS", "NODE_TLS_*", "NODE_USE_*", "NODE_REPL_*",
     "NODE_COMPILE_CACHE", "NODE_ICU_DATA", "NODE_V8_COVERAGE", "NODE_REDIRECT_WARNINGS",
     "NODE_DEBUG*", "COREPACK_*", "ELECTRON_*", "DENO_*", "BUN_*",
     // Ruby, Perl, PHP, Lua, Tcl, R and Erlang.
     "RUBY*", "GEM_*", "GEMRC", "BUNDLE_*", "BUNDLER_*", "PERL*", "PHPRC", "PHP_INI_*", "LUA_*",
     "TCL_LIBRARY", "TCLLIBPATH", "R_PROFILE*", "R_ENVIRON*", "R_LIBS*", "R_HOME", "ERL_*",
     "ELIXIR_*",
     // Go and Rust. Those that only tune, such as GOMAXPROCS, are free.
     "GODEBUG", "GOTRACEBACK", "GOFLAGS", "GOENV", "GOROOT", "GOPATH", "GOBIN", "GOWORK",
     "GOTOOLCHAIN", "GOPROXY", "GONOPROXY", "GOPRIVATE", "GOSUMDB", "GONOSUMDB", "GOINSECURE",
     "GOAUTH", "GOVCS", "GOCACHE*", "GOMODCACHE", "CGO_*", "CARGO_*", "RUSTC*", "RUSTFLAGS",
     "RUSTUP_*",
     // .NET.
     "DOTNET_*", "COMPLUS_*", "COMPlus_*", "CORECLR_*", "COR_*", "MONO_*",
     // Git, and clients whose settings can name a command.
     "GIT_*", "KUBECONFIG", "DOCKER_HOST", "DOCKER_CONFIG", "AWS_CONFIG_FILE",
     "AWS_SHARED_CREDENTIALS_FILE", "CURL_HOME", "WGETRC", "NETRC", "KRB5*", "SASL_PATH",
     // TLS.
     "OPENSSL_*", "GNUTLS_*", "SSL_CERT_FILE", "SSL_CERT_DIR", "SSLKEYLOGFILE", "*_CA_BUNDLE",
     "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "GRPC_SSL_CIPHER_SUITES",
     // Serin's own, which would steer a client in the program.
     "SERIN_*"});

// Those that programs read in lower case too.
constexpr auto kReservedInAnyCase = std::to_array<const char*>(
    {"http_proxy", "https_proxy", "ftp_proxy", "all_proxy", "no_proxy", "socks_proxy", "grpc_proxy",
     "no_grpc_proxy", "npm_config_*", "pnpm_config_*", "yarn_*", "aspnetcore_hostingstartup*"});

bool IsReservedVariable(const std::string& name) {
  const auto matches = [&name](int flags) {
    return
        [&name, flags](const char* pattern) { return fnmatch(pattern, name.c_str(), flags) == 0; };
  };
  return std::ranges::any_of(kReservedNames, matches(0)) ||
         std::ranges::any_of(kReservedInAnyCase, matches(FNM_CASEFOLD));
}

bool IsNamedLikeEnvFile(const std::filesystem::path& file) {
  const std::filesystem::path folder = file.parent_path();
  if (folder == "/etc/default" || folder == "/etc/sysconfig" ||
      folder.filename() == "environment.d") {
    return true;
  }
  constexpr std::array kWords{"env", "envfile", "envvars", "environment"};
  constexpr std::array kOtherFormats{"properties", "yaml", "yml", "json", "xml", "toml",
                                     "ini",        "js",   "ts",  "py",   "rb",  "php"};
  const std::string name = absl::AsciiStrToLower(file.filename().native());
  const std::vector<std::string> words = absl::StrSplit(name, absl::ByAnyChar(".-_"));
  return std::ranges::count(kOtherFormats, words.back()) == 0 &&
         (absl::StartsWith(name, ".env") ||
          std::ranges::find_first_of(words, kWords) != words.end());
}

}  // namespace

absl::Status CheckNotReserved(std::vector<std::string> names,
                              const std::vector<std::string>& allowed) {
  std::erase_if(names, [&allowed](const std::string& name) {
    return !IsReservedVariable(name) || std::ranges::count(allowed, name) > 0;
  });
  if (names.empty()) return absl::OkStatus();
  return Error(reasons::kInvalidField, "it would set ", QuoteSome(names),
               ", which can make a program run other code or trust another host; rename the key, "
               "or start this client with --allow NAME");
}

bool IsEnvFile(const std::filesystem::path& given, const std::filesystem::path& resolved) {
  return IsNamedLikeEnvFile(std::filesystem::absolute(given).lexically_normal()) ||
         IsNamedLikeEnvFile(resolved);
}

absl::Status CheckEnvFile(absl::string_view content, const std::vector<std::string>& allowed) {
  std::vector<std::string> names;
  for (const absl::string_view line : absl::StrSplit(content, absl::ByAnyChar("\r\n"))) {
    if (absl::StartsWith(absl::StripLeadingAsciiWhitespace(line), "#")) continue;
    // Readers differ in what they take around a name, such as `export` or quotes, so each word
    // before the value counts.
    std::string lead(line.substr(0, line.find_first_of("=:")));
    std::ranges::replace_if(lead, [](char c) { return !absl::ascii_isalnum(c) && c != '_'; }, ' ');
    for (const absl::string_view word : absl::StrSplit(lead, ' ', absl::SkipEmpty())) {
      names.emplace_back(word);
    }
  }
  return CheckNotReserved(std::move(names), allowed);
}

}  // namespace serin::agent
