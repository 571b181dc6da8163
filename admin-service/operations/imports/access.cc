// Users, tokens, access keys and grants. Each is touched only when it has changed at its source, so
// that what was revoked here stays revoked.

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"

#include "admin-service/identity/role_store.h"
#include "admin-service/identity/token_store.h"
#include "admin-service/operations/imports/import.h"
#include "admin-service/operations/imports/import_store.h"
#include "admin-service/secrets/access_key_store.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/access/rights.h"
#include "common/model/api/time.h"

namespace serin::admin::imports {
namespace {

constexpr const char* kKeyless = "keyless";
constexpr const char* kKeyed = "keyed";
constexpr const char* kGone = "gone";

enum class SourceChange : uint8_t { kNone, kNew, kChanged, kRemoved };

absl::StatusOr<SourceChange> SourceChangeOf(db::Transaction& tx, const std::string& key,
                                            const std::string& state) {
  ASSIGN_OR_RETURN(const std::optional<std::string> before, LoadState(tx, key));
  if (before.value_or(kGone) == state) return SourceChange::kNone;
  if (state == kGone) return SourceChange::kRemoved;
  return before.value_or(kGone) == kGone ? SourceChange::kNew : SourceChange::kChanged;
}

std::string DigestOf(absl::string_view text) {
  return absl::BytesToHexString(crypto::Sha256(text));
}

// NOT_FOUND only means that it was removed in Serin first.
absl::Status UnlessNotFound(absl::Status status) {
  return absl::IsNotFound(status) ? absl::OkStatus() : std::move(status);
}

std::string AccessStateKey(const ResourceName& name) { return name.key() + " access"; }

struct KeylessApp {
  ResourceName name;
  bool was_closed_by_name = false;
};

// The request's `open_apps` that no earlier import has dealt with.
absl::StatusOr<std::vector<KeylessApp>> FindNewlyKeyless(Import& import) {
  std::vector<KeylessApp> apps;
  for (const std::string& text : import.request.open_apps()) {
    ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kAppEnvironment}));
    ASSIGN_OR_RETURN(const std::optional<std::string> before,
                     LoadState(import.tx(), AccessStateKey(name)));
    if (before == kKeyless) continue;
    ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Find(import.tx(), name));
    ASSIGN_OR_RETURN(const Admission admission, app_keys.LoadAdmission(import.tx()));
    apps.push_back({name, admission.openness().app_is_open == false});
  }
  return apps;
}

absl::Status OpenUnlessClosedHere(Import& import, const KeylessApp& app) {
  ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Lock(import.write, app.name));
  ASSIGN_OR_RETURN(const Admission admission, app_keys.LoadAdmission(import.tx()));
  const Openness& openness = admission.openness();
  if (app.was_closed_by_name || openness.has_enforced_key) {
    import.Warn(app.name.target(), " needs no access key at the source, but ",
                openness.has_enforced_key ? "has an enforced one here" : "was closed here",
                ", so its clients without one will be refused");
  } else if (!openness.is_open()) {
    import.Note(ReportedChange::KIND_OPEN_APP, app.name,
                "let in clients without an access key, as the source does");
    RETURN_IF_ERROR(app_keys.SetOpen(import.write, /*open=*/true).status());
  }
  return SaveState(import.tx(), AccessStateKey(app.name), Scope::Of(app.name), kKeyless);
}

absl::Status ImportAccessKey(Import& import, const v1::ImportedAccessKey& key) {
  constexpr size_t kIdDigits = 12;
  ASSIGN_OR_RETURN(auto name, ResourceName::Parse(key.parent(), {NameKind::kAppEnvironment}));
  if (key.secret().empty())
    return Error(reasons::kInvalidField, "an access key of ", name.target(), " has no secret");
  name.access_key = Id(DigestOf(name.key() + " " + key.secret()).substr(0, kIdDigits));
  const std::string state =
      key.deleted() ? kGone : absl::AsciiStrToLower(v1::AccessKey::Mode_Name(key.mode()));
  ASSIGN_OR_RETURN(const SourceChange change, SourceChangeOf(import.tx(), name.key(), state));
  if (change == SourceChange::kNone) return absl::OkStatus();

  ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Lock(import.write, name));
  v1::AccessKey fields;
  fields.set_mode(key.mode());
  fields.set_description("Imported");
  if (change == SourceChange::kRemoved) {
    import.Note(ReportedChange::KIND_ACCESS_KEY, name, "delete");
    RETURN_IF_ERROR(UnlessNotFound(app_keys.Remove(import.write, name.access_key)));
  } else if (change == SourceChange::kNew) {
    import.Note(ReportedChange::KIND_ACCESS_KEY, name, "create");
    RETURN_IF_ERROR(app_keys.Add(import.write, name.access_key, key.secret(), fields).status());
  } else {
    import.Note(ReportedChange::KIND_ACCESS_KEY, name, "change its mode");
    RETURN_IF_ERROR(UnlessNotFound(app_keys.Save(import.write, name.access_key, fields).status()));
  }
  if (!key.deleted() && key.mode() == v1::AccessKey::MODE_ENFORCE) {
    const ResourceName app = name.AppEnvironment();
    RETURN_IF_ERROR(SaveState(import.tx(), AccessStateKey(app), Scope::Of(app), kKeyed));
  }
  return SaveState(import.tx(), name.key(), Scope::Of(name), state);
}

}  // namespace

absl::Status ImportResource(Import& import, const v1::User& user) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(user.name(), {NameKind::kUser}));
  const std::string user_state = user.disabled() ? "disabled " : "enabled ";
  const std::string details = DigestOf(absl::StrCat(user.email(), "\n", user.display_name()));
  ASSIGN_OR_RETURN(const std::optional<std::string> before, LoadState(import.tx(), name.key()));
  if (before == user_state + details) return absl::OkStatus();

  absl::StatusOr<StoredUser> found = FindUser(import.tx(), name.user);
  RETURN_IF_ERROR(UnlessNotFound(found.status()));
  if (found.ok() && !before) {
    import.Warn("the user ", name.user.str(),
                " was made here, and gets the roles of their namesake at the source");
    return absl::OkStatus();
  }
  if (!before) {
    import.Note(ReportedChange::KIND_USER, name, user.disabled() ? "create, disabled" : "create");
    RETURN_IF_ERROR(InsertUser(import.write, name.user, user).status());
  } else if (found.ok()) {
    const bool state_changed = !absl::StartsWith(*before, user_state);
    if (state_changed) found->user.set_disabled(user.disabled());
    if (!absl::EndsWith(*before, details)) {
      found->user.set_email(user.email());
      found->user.set_display_name(user.display_name());
    }
    const char* change = user.disabled() ? "disable" : "enable";
    import.Note(ReportedChange::KIND_USER, name, state_changed ? change : "update");
    RETURN_IF_ERROR(SaveUser(import.write, *found).status());
  }
  return SaveState(import.tx(), name.key(), {}, user_state + details);
}

absl::Status ImportResource(Import& import, const v1::ImportedToken& token) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(token.token().name(), {NameKind::kToken}));
  if (token.secret().empty()) return Error(reasons::kInvalidField, name.str(), " has no secret");
  const std::string state = token.revoked() ? kGone : DigestOf(token.SerializeAsString());
  ASSIGN_OR_RETURN(const SourceChange change, SourceChangeOf(import.tx(), name.key(), state));
  if (change == SourceChange::kNone) return absl::OkStatus();
  const absl::StatusOr<StoredUser> user = FindUser(import.tx(), name.user);
  if (!user.ok()) return UnlessNotFound(user.status());

  // With a limit, it cannot set a password or make a token that outlives it.
  NewToken fields{.name = name.token,
                  .secret = token.secret(),
                  .limits = {{v1::ROLE_OWNER, Scope{}}},
                  .open_api_rate_limit = token.token().open_api_rate_limit()};
  if (token.token().has_expire_time())
    fields.expire_time = rpc::FromProto(token.token().expire_time());
  if (change == SourceChange::kRemoved) {
    import.Note(ReportedChange::KIND_TOKEN, name, "revoke");
    RETURN_IF_ERROR(UnlessNotFound(RevokeStoredToken(import.write, *user, name.token)));
  } else if (change == SourceChange::kNew) {
    import.Note(ReportedChange::KIND_TOKEN, name, "create");
    RETURN_IF_ERROR(InsertToken(import.write, *user, fields).status());
  } else {
    import.Note(ReportedChange::KIND_TOKEN, name, "update");
    RETURN_IF_ERROR(SaveToken(import.write, *user, fields));
  }
  return SaveState(import.tx(), name.key(), {}, state);
}

absl::Status ImportAccessKeys(Import& import) {
  // First, since importing the loss of a key also closes the app by its own setting.
  ASSIGN_OR_RETURN(const std::vector<KeylessApp> keyless, FindNewlyKeyless(import));
  for (const v1::ImportedAccessKey& key : import.request.access_keys()) {
    RETURN_IF_ERROR(ImportAccessKey(import, key));
  }
  for (const KeylessApp& app : keyless) RETURN_IF_ERROR(OpenUnlessClosedHere(import, app));
  return absl::OkStatus();
}

absl::Status ImportResource(Import& import, const v1::ImportedGrant& grant) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(grant.grant().grantee(), {NameKind::kUser}));
  ASSIGN_OR_RETURN(const RoleOnScope role,
                   RoleOnScope::From(grant.grant().role(), grant.grant().scope()));
  const std::string what = absl::StrCat(RoleName(role.role), " on ", role.scope.target());
  const std::string key = absl::StrCat(name.key(), " ", absl::AsciiStrToLower(what));
  const std::string state = grant.revoked() ? kGone : "held";
  ASSIGN_OR_RETURN(const SourceChange change, SourceChangeOf(import.tx(), key, state));
  if (change == SourceChange::kNone) return absl::OkStatus();
  const absl::StatusOr<StoredUser> user = FindUser(import.tx(), name.user);
  if (!user.ok()) return UnlessNotFound(user.status());

  const Grantee grantee{name, user->id};
  absl::Status done = grant.revoked() ? RemoveGrant(import.write, grantee, role).status()
                                      : InsertGrant(import.write, grantee, role);
  if (absl::IsNotFound(done)) {
    import.Warn(name.user.str(), " is not made ", what, ": ", done.message());
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(done);
  import.Note(ReportedChange::KIND_GRANT, name, (grant.revoked() ? "revoke " : "grant ") + what);
  return SaveState(import.tx(), key, role.scope, state);
}

}  // namespace serin::admin::imports
