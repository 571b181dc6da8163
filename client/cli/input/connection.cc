#include "client/cli/input/connection.h"

#include <cstdlib>

#include "absl/strings/ascii.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/address.h"

namespace serin::cli {
namespace {

constexpr const char* kCaVariable = "SERIN_TLS_CA_FILE";

// Fills in a connection from sources that are offered in order of precedence.
class ConnectionChoice {
 public:
  bool made() const { return !chosen_.portal.empty() && !chosen_.token.empty(); }

  void OfferPortal(const std::string& portal, const std::string& source) {
    if (!chosen_.portal.empty()) return;
    chosen_.portal = portal;
    chosen_.portal_source = source;
  }

  void OfferToken(absl::string_view token, const std::string& source) {
    if (!chosen_.token.empty()) return;
    chosen_.token = std::string(absl::StripAsciiWhitespace(token));
    chosen_.token_source = source;
  }

  void OfferStored(const Login& login, const std::string& source) {
    OfferPortal(login.portal, source);
    if (chosen_.portal == login.portal) OfferToken(login.token, source);
  }

  // An empty `name` stands for the current context, if there is one.
  absl::Status OfferContext(const ConnectionSources& sources, std::string name) {
    if (made()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Contexts contexts, sources.contexts());
    if (name.empty()) name = contexts.current;
    if (name.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Login login, contexts.Find(name));
    OfferStored(login, absl::StrCat("context ", Quote(name)));
    return absl::OkStatus();
  }

  absl::StatusOr<Connection> Finish() const {
    if (chosen_.portal.empty()) {
      return absl::FailedPreconditionError(
          "no portal to call: start a local one with `serin up`, run `serin login HOST:PORT`, or "
          "set SERIN_PORTAL and SERIN_TOKEN");
    }
    RETURN_IF_ERROR(Prefixed(chosen_.portal_source, CheckGrpcAddress(chosen_.portal)));
    if (chosen_.token.empty()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "no token for the portal at ", chosen_.portal, " (from ", chosen_.portal_source,
          "): set SERIN_TOKEN, or run `serin login ", chosen_.portal, "`"));
    }
    return chosen_;
  }

 private:
  Connection chosen_;
};

}  // namespace

absl::StatusOr<Connection> ChooseConnection(const ConnectionSources& sources) {
  const ConnectionSettings& flags = sources.flags;
  const ConnectionSettings& variables = sources.variables;
  ConnectionChoice choice;
  choice.OfferPortal(flags.portal, "--portal");
  choice.OfferToken(flags.token, "--token");
  if (!flags.context.empty()) RETURN_IF_ERROR(choice.OfferContext(sources, flags.context));
  choice.OfferPortal(variables.portal, "SERIN_PORTAL");
  choice.OfferToken(variables.token, "SERIN_TOKEN");
  if (!flags.context.empty()) return choice.Finish();

  RETURN_IF_ERROR(choice.OfferContext(sources, variables.context));
  if (!choice.made() && variables.context.empty()) {
    const std::optional<Login> local = sources.local_stack();
    if (local.has_value()) choice.OfferStored(*local, "the local stack");
  }
  return choice.Finish();
}

dial::Tls ClientTls() {
  return {.ca_file = std::string(absl::NullSafeStringView(std::getenv(kCaVariable)))};
}

absl::Status CheckClientTls() {
  return Prefixed(kCaVariable, dial::CheckCaFile(ClientTls().ca_file));
}

}  // namespace serin::cli
