#include <algorithm>

#include "admin-service/config/releases/lost_namespace.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/operations/restores/difference_store.h"
#include "admin-service/operations/restores/handlers.h"
#include "admin-service/operations/restores/nacos_entries.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/changelog/decode.h"
#include "common/changelog/snapshot.h"

namespace serin::admin::restores {
namespace {

using internal::v1::AccessKeys;
using internal::v1::ServedNamespace;
using v1::RestoreDifference;

// The entry as the database has it, which is empty if it has none.
template <typename Message>
absl::StatusOr<Message> StoredData(db::Transaction& tx, const Difference& difference) {
  ASSIGN_OR_RETURN(const auto entries,
                   changelog::ReadKeys(tx, difference.environment_id, difference.group.c_str(),
                                       {difference.key}));
  return entries.empty() ? Message() : changelog::DataOf<Message>(entries.front());
}

std::string ReleaseInWords(int64_t number) {
  return number == 0 ? "no release" : absl::StrCat("release ", number);
}

// Notes each item that only one side has, or that the two have in different ways.
template <typename Items>
void CompareById(absl::string_view noun, const Items& served, const Items& stored,
                 RestoreDifference& shown) {
  const auto find = [](const Items& items, const std::string& id) {
    return std::ranges::find(items, id, &Items::value_type::id);
  };
  for (const auto& item : served) {
    const auto other = find(stored, item.id());
    if (other == stored.end()) {
      shown.add_details(absl::StrCat("only replicas have ", noun, " ", item.id()));
    } else if (other->SerializeAsString() != item.SerializeAsString()) {
      shown.add_details(absl::StrCat(noun, " ", item.id(), " differs"));
    }
  }
  for (const auto& item : stored) {
    if (find(served, item.id()) == served.end()) {
      shown.add_details(absl::StrCat("only the database has ", noun, " ", item.id()));
    }
  }
}

absl::Status DescribeNamespace(db::Transaction& tx, const Difference& difference,
                               RestoreDifference& shown) {
  ASSIGN_OR_RETURN(const auto lost,
                   LostNamespace::Find(tx, difference.environment_id, difference.name));
  if (!lost) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto stored, StoredData<ServedNamespace>(tx, difference));
  if (stored.release_uid() != lost->served.release_uid()) {
    changelog::StoredRelease old;
    if (!stored.release_uid().empty()) {
      ASSIGN_OR_RETURN(old, changelog::ReadRelease(tx, stored.release_uid(), {}));
    }
    const changelog::StoredRelease& served = lost->release(lost->served.release_uid());
    shown.add_details(absl::StrCat("replicas serve ", ReleaseInWords(served.number),
                                   ", and the database has ", ReleaseInWords(old.number)));
    *shown.mutable_changes() = KeysOf(FormatOf(Directory::NamespaceIn(difference.key)),
                                      RefsTo(served.content), RefsTo(old.content));
  }
  if (lost->deleted) {
    shown.add_details("it has been deleted");
    return absl::OkStatus();
  }
  CompareById("branch", lost->served.branches(), stored.branches(), shown);
  if (stored.secrecy() != lost->served.secrecy()) shown.add_details("other keys are secret");
  if (!std::ranges::is_permutation(stored.secret_readers(), lost->served.secret_readers())) {
    shown.add_details("its secrets are shared with other apps");
  }
  return absl::OkStatus();
}

absl::Status DescribeSetting(db::Transaction& tx, const Difference& difference,
                             RestoreDifference& shown) {
  if (difference.group == changelog::kNacos) {
    ASSIGN_OR_RETURN(std::string detail, DescribeNacosDifference(tx, difference));
    if (!detail.empty()) shown.add_details(std::move(detail));
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const auto lost,
                   FindLost(tx, difference.environment_id, difference.group, difference.key));
  if (!lost) return absl::OkStatus();
  const changelog::Entry entry = changelog::FromSnapshot(lost->entries(0));
  if (difference.group == changelog::kPublicNamespaces) {
    shown.add_details(entry.data ? "only replicas have this public namespace"
                                 : "it has been deleted");
  } else if (difference.group == changelog::kSettings) {
    ASSIGN_OR_RETURN(const auto settings,
                     changelog::DataOf<internal::v1::EnvironmentSettings>(entry));
    shown.add_details(settings.require_access_key()
                          ? "replicas require an access key, and the database does not"
                          : "the database requires an access key, and replicas do not");
  } else {
    ASSIGN_OR_RETURN(const auto served, changelog::DataOf<AccessKeys>(entry));
    ASSIGN_OR_RETURN(const auto stored, StoredData<AccessKeys>(tx, difference));
    CompareById("access key", served.keys(), stored.keys(), shown);
    if (served.has_open() != stored.has_open() || served.open() != stored.open()) {
      shown.add_details("it has been opened or closed to clients without a key");
    }
  }
  return absl::OkStatus();
}

RestoreDifference::Kind KindOf(const std::string& group) {
  if (group == changelog::kReleases) return RestoreDifference::KIND_NAMESPACE;
  if (group == changelog::kPublicNamespaces) return RestoreDifference::KIND_PUBLIC_NAMESPACE;
  if (group == changelog::kAccessKeys) return RestoreDifference::KIND_ACCESS_KEYS;
  if (group == changelog::kNacos) return RestoreDifference::KIND_NACOS;
  return group == changelog::kSettings ? RestoreDifference::KIND_ENVIRONMENT
                                       : RestoreDifference::KIND_PAUSED;
}

v1::Permission NeededForDetails(RestoreDifference::Kind kind) {
  if (kind == RestoreDifference::KIND_NACOS) return v1::PERMISSION_ADMINISTER;
  return kind == RestoreDifference::KIND_ACCESS_KEYS ? v1::PERMISSION_MANAGE : v1::PERMISSION_VIEW;
}

absl::Status AddDetails(db::Transaction& tx, const Difference& difference,
                        RestoreDifference& shown) {
  if (shown.kind() == RestoreDifference::KIND_PAUSED) {
    shown.add_details(Describe(difference.name) + " is paused");
    return absl::OkStatus();
  }
  absl::Status status = shown.kind() == RestoreDifference::KIND_NAMESPACE
                            ? DescribeNamespace(tx, difference, shown)
                            : DescribeSetting(tx, difference, shown);
  if (!HasReason(status, reasons::kRestorePending)) return status;
  shown.add_details("no replica has handed it over yet");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::ListRestoreDifferencesResponse> ListRestoreDifferences(
    Read& read, const v1::ListRestoreDifferencesRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName filter, ParseFilter(request.app(), request.environment()));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  v1::ListRestoreDifferencesResponse page;
  const auto add = [&](const Difference& difference) -> absl::StatusOr<bool> {
    Scope scope = Scope::Of(difference.name);
    scope.env = difference.env;
    if (!rights.Allows(v1::PERMISSION_BROWSE, scope)) return false;
    RestoreDifference& shown = *page.add_differences();
    shown.set_name(difference.name.str());
    shown.set_kind(KindOf(difference.group));
    shown.set_environment(ResourceName{.env = difference.env}.str());
    if (rights.Allows(NeededForDetails(shown.kind()), scope))
      RETURN_IF_ERROR(AddDetails(read.tx(), difference, shown));
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListDifferencePage(read.tx(), filter, request, add));
  return page;
}

}  // namespace serin::admin::restores
