#include "admin-service/nacos/writer.h"

#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

absl::StatusOr<NacosWriter> AdmitSerinUser(const Read& read, const Placement& place,
                                           bool prepares) {
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  const Scope scope = Scope::Of(place.name);
  RETURN_IF_ERROR(rights.Require(v1::PERMISSION_EDIT, scope));
  RETURN_IF_ERROR(rights.Require(v1::PERMISSION_RELEASE, scope));
  if (prepares && !place.found) {
    // What creating each of them by itself takes.
    ResourceName parent;
    if (place.app) parent.app = place.name.app;
    if (place.app && !place.adds_definition) parent.env = place.name.env;
    RETURN_IF_ERROR(rights.Require(v1::PERMISSION_MANAGE, Scope::Of(parent)));
  }
  return NacosWriter{rights.Allows(v1::PERMISSION_REVEAL, scope)};
}

class NacosUserCheck {
 public:
  NacosUserCheck(const Read& read, const NacosStore& store, const Placement& place,
                 const OpennessFinder& find_openness)
      : read_(read), store_(store), place_(place), find_openness_(find_openness) {}

  absl::StatusOr<NacosWriter> Run() const {
    const std::string& name = read_.actor().nacos_user;
    std::optional<nacos::StoredUser> own;
    if (name != nacos::kAnonymous) {
      ASSIGN_OR_RETURN(own, store_.FindUser(read_.tx(), name));
      if (!own) return Refusal("the user has been deleted");
    }
    const NacosWriter writer{own && nacos::MayUseConfig(own->user(), nacos::Action::kRead,
                                                        place_.config, place_.group_is_bound)};
    if (MayWrite(own, is_from_nacos())) return writer;

    ASSIGN_OR_RETURN(const auto anyone,
                     store_.FindUser(read_.tx(), std::string(nacos::kAnonymous)));
    if (MayWrite(anyone, is_from_nacos())) {
      RETURN_IF_ERROR(CheckAppIsNotGuarded());
      return writer;
    }
    if (MayWrite(own, /*is_from_nacos=*/true) || MayWrite(anyone, /*is_from_nacos=*/true)) {
      return Refusal(
          "its group is an app that did not come from Nacos, which a * in a permission's group "
          "does not cover; name the group in the permission, or bind it");
    }
    return Refusal(own ? "no permission of theirs covers it"
                       : "sign in as a Nacos user, use a Serin token as the password, or give the "
                         "Nacos user * the permission");
  }

 private:
  bool is_from_nacos() const { return place_.group_is_bound || place_.binds_group; }

  bool MayWrite(const std::optional<nacos::StoredUser>& user, bool is_from_nacos) const {
    return user &&
           nacos::MayUseConfig(user->user(), nacos::Action::kWrite, place_.config, is_from_nacos);
  }

  // What anyone may do does not reach an app whose owner has asked for credentials.
  absl::Status CheckAppIsNotGuarded() const {
    if (!place_.app) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Openness openness,
                     find_openness_(read_.tx(), *place_.app, store_.environment()));
    if (!openness.has_enforced_key && openness.app_is_open.value_or(true)) return absl::OkStatus();
    return Refusal(
        "its app has an enforced access key or has been closed, so the permissions of * do not "
        "count; sign in as a Nacos user who may write it, or use a Serin token as the password");
  }

  absl::Status Refusal(absl::string_view why) const {
    const std::string& name = read_.actor().nacos_user;
    return Error(
        reasons::kPermissionDenied, "permission denied: ",
        name == nacos::kAnonymous ? "a client that has not signed in" : "Nacos user " + Quote(name),
        " may not write ", place_.config.Describe(), ": ", why);
  }

  const Read& read_;
  const NacosStore& store_;
  const Placement& place_;
  const OpennessFinder& find_openness_;
};

}  // namespace

absl::StatusOr<NacosWriter> NacosWriter::Admit(const Read& read, const NacosStore& store,
                                               const Placement& place, bool prepares,
                                               const OpennessFinder& find_openness) {
  if (read.actor().nacos_user.empty()) return AdmitSerinUser(read, place, prepares);
  return NacosUserCheck(read, store, place, find_openness).Run();
}

}  // namespace serin::admin
