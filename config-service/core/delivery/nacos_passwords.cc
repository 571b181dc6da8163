#include "config-service/core/delivery/nacos_passwords.h"

#include <optional>
#include <utility>

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/model/limits.h"
#include "config-service/core/replica/freshness_gate.h"

namespace serin::config {
namespace {

// Guesses must not take the cores that serve clients. Many pods can start behind one address.
constexpr net::SignInQueue::Size kPasswordQueue{.threads = 1, .most_of_network = 1024};
constexpr size_t kMostProofsKept = 4096;

absl::Status WrongNacosPassword() {
  return Error(reasons::kUnauthenticated, "the user name or the password is wrong; give an app ",
               "and its access key, or a Nacos user of this environment");
}

NacosPasswords::Login LoginAs(NacosPasswords::Login::Kind kind, const std::string& name,
                              const std::string& secret) {
  NacosPasswords::Login login;
  login.set_kind(kind);
  login.set_name(name);
  login.set_secret(secret);
  return login;
}

absl::StatusOr<NacosPasswords::Login> LoginIfRight(const nacos::StoredUser& user,
                                                   const std::string& proof) {
  if (!nacos::IsRightProof(user, proof)) return WrongNacosPassword();
  return LoginAs(NacosPasswords::Login::KIND_NACOS_USER, user.user().user(), proof);
}

}  // namespace

NacosPasswords::NacosPasswords(const Replica& replica)
    : replica_(replica), queue_(kPasswordQueue) {}

void NacosPasswords::Check(const std::string& user, const std::string& password,
                           const std::string& network, const Done& done) {
  if (!replica_.revision()) {
    done(FreshnessGate::NotLoaded());
    return;
  }
  const Id app = Id::Parse(IdKind::kApp, user).value_or(Id());
  Admission admission;
  std::optional<nacos::StoredUser> stored;
  bool may_stay_anonymous = false;
  replica_.Read([&](const State& state) {
    admission = Admit(state.access, app, [&password](absl::string_view secret) {
      return crypto::SecretsEqual(password, secret);
    });
    if (const nacos::StoredUser* found = state.nacos.Find(user)) stored = *found;
    may_stay_anonymous =
        admission.verdict != Admission::Verdict::kRefused ||
        (state.nacos.Anonymous() != nullptr && !state.access.keys_by_app.contains(app.key()));
  });

  if (!admission.key_id.empty()) {
    done(LoginAs(Login::KIND_ACCESS_KEY, app.str(), password));
  } else if (!stored) {
    done(may_stay_anonymous ? absl::StatusOr<Login>(Login()) : WrongNacosPassword());
  } else if (password.size() > limits::kPasswordBytes) {
    done(WrongNacosPassword());
  } else if (stored->bcrypt_setting().empty()) {
    done(LoginIfRight(*stored, nacos::ProofOf(*stored, password)));
  } else {
    // A password that is known queues too, or a quick answer would pick it out of a flood of
    // guesses.
    const auto check = [this, known = *stored, password, done] {
      done(LoginIfRight(known, ProofOf(known, password)));
    };
    if (!queue_.Add(network, check))
      done(Error(reasons::kOverloaded, "too many clients are signing in; try again"));
  }
}

std::string NacosPasswords::ProofOf(const nacos::StoredUser& user, const std::string& password) {
  const std::string key = crypto::HmacSha256(user.bcrypt_setting(), password);
  const absl::MutexLock lock(&mutex_);
  if (const auto known = proofs_.find(key); known != proofs_.end()) return known->second;
  if (proofs_.size() >= kMostProofsKept) proofs_.clear();
  return proofs_[key] = nacos::ProofOf(user, password);
}

}  // namespace serin::config
