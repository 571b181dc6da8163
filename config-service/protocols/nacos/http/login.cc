#include "config-service/protocols/nacos/http/login.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "common/base/macros.h"
#include "common/model/access/network.h"
#include "common/secrets/nacos_token.h"
#include "config-service/protocols/nacos/http/answers.h"
#include "serin/v1/access.pb.h"

namespace serin::config::nacos_api {
namespace {

// Clients sign in again when a tenth of it is left.
constexpr absl::Duration kTokenLife = absl::Hours(1);
// So an outage of every replica costs no client its token at once.
constexpr absl::Duration kTokenGrace = absl::Hours(1);

void GiveToken(const Call& call, Login login) {
  login.set_expire_seconds(absl::ToUnixSeconds(call.backend.Now() + kTokenLife + kTokenGrace));
  const auto token = secrets::SealNacosToken({call.backend.environment(), std::move(login)});
  call.reply->Send(token.ok() ? SignedIn(call.parameters.Text("username"), *token, kTokenLife)
                              : Failure(token.status()));
}

}  // namespace

void CheckPassword(const Call& call, const NacosPasswords::Done& done) {
  const std::string password = call.parameters.Text("password");
  call.backend.passwords.Check(
      call.parameters.Text("username"), password, NetworkOf(call.request.peer),
      [password, done](const absl::StatusOr<Login>& login) {
        const bool is_known = login.ok() && login->kind() != Login::KIND_UNSPECIFIED;
        if (is_known || !absl::StartsWith(password, "serin_") ||
            !std::ranges::all_of(password, absl::ascii_isgraph)) {
          done(login);
          return;
        }
        Login token;
        token.set_kind(Login::KIND_SERIN_TOKEN);
        token.set_secret(password);
        done(token);
      });
}

absl::Status SignIn(const Call& call) {
  RETURN_IF_ERROR(call.parameters.Require("username"));
  CheckPassword(call, [call](const absl::StatusOr<Login>& login) {
    if (!login.ok()) {
      call.reply->Send(Failure(login.status()));
    } else if (login->kind() != Login::KIND_SERIN_TOKEN) {
      GiveToken(call, *login);
    } else {
      call.backend.clients.Call<v1::Caller>(
          login->secret(), v1::GetCallerRequest(), [call, token = *login](const auto& caller) {
            caller.ok() ? GiveToken(call, token) : call.reply->Send(Failure(caller.status()));
          });
    }
  });
  return absl::OkStatus();
}

}  // namespace serin::config::nacos_api
