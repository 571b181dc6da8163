// Nacos's bindings and users. A user is touched only where it has changed at its source, so that
// what was changed or deleted here stays so.

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"

#include "admin-service/config/drafts/value_store.h"
#include "admin-service/nacos/describe.h"
#include "admin-service/nacos/store.h"
#include "admin-service/operations/imports/import_store.h"
#include "admin-service/operations/imports/namespace_importer.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin::imports {
namespace {

absl::StatusOr<NacosStore> LockStore(Import& import, const std::string& parent) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(parent, {NameKind::kEnvironment}));
  return NacosStore::Lock(import.write, name);
}

// A config may move to another namespace only if nothing that was done here is left behind, such as
// an edit or the mark on a secret.
absl::Status CheckMayRebind(Import& import, const Id& env, const v1::NacosBinding& old) {
  if (!old.namespace_().empty()) {
    if (import.request.overwrite()) return absl::OkStatus();
    const nacos::Target target{Id(old.app()), Id(old.cluster()), Id(old.namespace_())};
    ASSIGN_OR_RETURN(Namespace ns, LockNamespace(import.write, target.In(env)));
    ASSIGN_OR_RETURN(const auto importer, NamespaceImporter::Begin(import, std::move(ns)));
    ASSIGN_OR_RETURN(const bool is_as_imported, importer.IsAsImported());
    ASSIGN_OR_RETURN(const auto secret_keys, SecretKeysOf(import.tx(), importer.ns()));
    if (is_as_imported && secret_keys.empty()) return absl::OkStatus();
  }
  return Error(
      reasons::kAlreadyExists, DescribeSource(old.source()), " is bound to ", DescribeTarget(old),
      old.namespace_().empty()
          ? ""
          : ", which has edits or secrets that were made here; overwrite it to leave them behind");
}

// What is compared of a user, as digests.
struct UserState {
  static UserState Of(const nacos::StoredUser& user) {
    return {absl::BytesToHexString(crypto::Sha256(user.proof_sha256())),
            absl::BytesToHexString(crypto::Sha256(DescribePermissions(user.user())))};
  }
  static UserState Parse(const std::string& text) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(text, ' ');
    return {parts.first, parts.second};
  }

  std::string str() const { return is_gone() ? "" : password + " " + permissions; }
  bool is_gone() const { return password.empty(); }
  bool operator==(const UserState&) const = default;

  std::string password;
  std::string permissions;
};

// `here` came by an import, as `last`.
absl::Status UpdateUser(Import& import, const NacosStore& store, const nacos::StoredUser& here,
                        const UserState& last, nacos::StoredUser wanted) {
  const std::string title = Quote(here.user().user());
  const UserState ours = UserState::Of(here);
  const UserState theirs = UserState::Of(wanted);
  if (ours.permissions != last.permissions && !import.request.overwrite()) {
    if (theirs.permissions != last.permissions && theirs.permissions != ours.permissions)
      import.Warn("the Nacos user ", title, " keeps the permissions that it was given here");
    *wanted.mutable_user() = here.user();
  }
  if (UserState::Of(wanted) == ours) return absl::OkStatus();
  import.Note(
      ReportedChange::KIND_NACOS_USER, store.environment().name,
      absl::StrCat("change the ", theirs.password == ours.password ? "permissions" : "password",
                   " of ", title));
  return store.PutUser(import.write, wanted);
}

absl::Status ImportNamedUser(Import& import, const NacosStore& store,
                             const v1::ImportedNacosUser& given, const v1::NacosUser& user) {
  const ResourceName& env = store.environment().name;
  nacos::StoredUser wanted;
  *wanted.mutable_user() = user;
  if (!given.deleted()) RETURN_IF_ERROR(nacos::SetBcryptHash(wanted, given.bcrypt_hash()));
  const UserState now = given.deleted() ? UserState() : UserState::Of(wanted);
  const std::string key = absl::StrCat(env.key(), " nacos user ", user.user());
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, LoadState(import.tx(), key));
  const UserState last = UserState::Parse(stored.value_or(""));
  if (now == last && (now.is_gone() || !import.request.overwrite())) return absl::OkStatus();

  const std::string title = Quote(user.user());
  ASSIGN_OR_RETURN(const auto here, store.FindUser(import.tx(), user.user()));
  if (here && UserState::Of(*here).password != last.password) {
    import.Warn("the Nacos user ", title, " was made here, and stays as it is");
    return absl::OkStatus();
  }
  if (here && now.is_gone()) {
    import.Note(ReportedChange::KIND_NACOS_USER, env, "delete " + title);
    RETURN_IF_ERROR(store.RemoveUser(import.write, user.user()));
  } else if (here) {
    RETURN_IF_ERROR(UpdateUser(import, store, *here, last, std::move(wanted)));
  } else if (last.is_gone()) {
    import.Note(ReportedChange::KIND_NACOS_USER, env, "create " + title);
    RETURN_IF_ERROR(store.PutUser(import.write, wanted));
  }
  return SaveState(import.tx(), key, {.env = env.env}, now.str());
}

// Each tenant may come in a run of its own, so permissions add up. Each is given only once.
absl::Status ImportAnonymous(Import& import, const NacosStore& store, const v1::NacosUser& user) {
  const ResourceName& env = store.environment().name;
  ASSIGN_OR_RETURN(const auto here, store.FindUser(import.tx(), user.user()));
  nacos::StoredUser next = here.value_or(nacos::StoredUser());
  next.mutable_user()->set_user(user.user());
  const int count_before = next.user().permissions_size();
  for (const v1::NacosUser::Permission& permission : user.permissions()) {
    const char* action = permission.write() ? "write " : "read ";
    const std::string what =
        absl::StrCat(permission.read() && permission.write() ? "read and " : "", action,
                     Quote(permission.resource(), permission.resource().size()));
    const std::string key = absl::StrCat(env.key(), " nacos anybody ", what);
    ASSIGN_OR_RETURN(const std::optional<std::string> before, LoadState(import.tx(), key));
    if (before) continue;
    RETURN_IF_ERROR(SaveState(import.tx(), key, {.env = env.env}, "held"));
    const auto is_same = [&permission](const v1::NacosUser::Permission& held) {
      return held.SerializeAsString() == permission.SerializeAsString();
    };
    if (std::ranges::any_of(next.user().permissions(), is_same)) continue;
    import.Note(ReportedChange::KIND_NACOS_PERMISSION, env,
                "let clients that have not signed in " + what);
    *next.mutable_user()->add_permissions() = permission;
  }
  if (next.user().permissions_size() == count_before) return absl::OkStatus();
  RETURN_IF_ERROR(nacos::CheckedUser(next.user()).status());
  return store.PutUser(import.write, next);
}

}  // namespace

absl::Status ImportResource(Import& import, const v1::ImportedNacosBinding& given) {
  ASSIGN_OR_RETURN(const NacosStore store, LockStore(import, given.parent()));
  ASSIGN_OR_RETURN(v1::NacosBinding binding, nacos::CheckedBinding(given.binding()));
  ASSIGN_OR_RETURN(const auto old, store.FindBinding(import.tx(), binding.source()));
  if (old && nacos::ClaimOf(*old) == nacos::ClaimOf(binding)) return absl::OkStatus();
  const ResourceName& env = store.environment().name;
  if (old) RETURN_IF_ERROR(CheckMayRebind(import, env.env, *old));
  binding.set_only_config(old && old->only_config() && Id(old->app()) == Id(binding.app()));
  // A client's publish may have taken the place since the plan was made.
  ASSIGN_OR_RETURN(const bool is_taken, store.IsClaimed(import.tx(), nacos::ClaimOf(binding)));
  if (is_taken) {
    return Error(reasons::kAlreadyExists, "another name is bound to ", DescribeTarget(binding),
                 ", so ", DescribeSource(binding.source()), " cannot be");
  }
  import.Note(ReportedChange::KIND_NACOS_BINDING, env,
              absl::StrCat(DescribeSource(binding.source()), " is ", DescribeTarget(binding)));
  return store.PutBinding(import.write, binding);
}

absl::Status ImportResource(Import& import, const v1::ImportedNacosUser& given) {
  ASSIGN_OR_RETURN(const NacosStore store, LockStore(import, given.parent()));
  ASSIGN_OR_RETURN(const v1::NacosUser user, nacos::CheckedUser(given.user()));
  if (user.user() == nacos::kAnonymous) return ImportAnonymous(import, store, user);
  return Prefixed("the Nacos user " + Quote(user.user()),
                  ImportNamedUser(import, store, given, user));
}

}  // namespace serin::admin::imports
