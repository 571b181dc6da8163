#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/nacos/handlers.h"
#include "admin-service/nacos/placement.h"
#include "admin-service/nacos/published_text.h"
#include "admin-service/nacos/writer.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/api/action.h"
#include "common/model/nacos/entries.h"
#include "common/model/nacos/text.h"

namespace serin::admin {
namespace {

absl::StatusOr<NacosStore> StoreToWriteIn(const Read& read, const std::string& parent) {
  ASSIGN_OR_RETURN(const auto env, ResourceName::Parse(parent, {NameKind::kEnvironment}));
  const Actor& actor = read.actor();
  if (!actor.nacos_user.empty() && Id(actor.nacos_environment) != env.env) {
    return Error(reasons::kPermissionDenied, "permission denied: this Nacos user is one of ",
                 actor.nacos_environment, ", not of ", env.env.str());
  }
  return NacosStore::Find(read.tx(), env);
}

// The database must not decide where a name leads, who may write it or that nothing changes, while
// config replicas have a later state of that.
absl::Status CheckNoRestoreIsPending(const Read& read, const NacosStore& store,
                                     const Placement& place) {
  const std::string ns = nacos::Target{place.name.app, place.name.cluster, place.name.ns}.key();
  std::vector<std::string> entries = {nacos::KeyOfConfig(place.config),
                                      nacos::KeyOfGroup(place.config.group),
                                      nacos::KeyOfTenant(place.config.tenant)};
  if (const std::string& user = read.actor().nacos_user; !user.empty())
    entries.insert(entries.end(), {nacos::KeyOfUser(user), nacos::KeyOfUser(nacos::kAnonymous)});
  LogKeys keys{store.environment().id};
  keys.Add(changelog::kReleases, ns);
  for (const std::string& key : entries) keys.Add(changelog::kNacos, key);
  return CheckNothingIsLost(read.tx(), keys);
}

// Write::Finish puts its own revision in the reply if the write has made one.
absl::StatusOr<v1::NacosConfigChange> NothingChanges(const Read& read, const NacosStore& store,
                                                     std::string ns) {
  ASSIGN_OR_RETURN(
      const changelog::Head head,
      changelog::ReadHead(read.tx(), store.environment().name.env, changelog::Stream::kConfig));
  v1::NacosConfigChange change;
  change.set_namespace_(std::move(ns));
  change.set_revision(head.revision);
  return change;
}

absl::StatusOr<v1::NacosConfigChange> ReplaceText(Write& write, const Publisher& publisher,
                                                  PublishedText& now, Draft next,
                                                  const rpc::Message& request,
                                                  std::string message) {
  absl::Status status = now.Replace(write, publisher, std::move(next), request, std::move(message));
  if (status.ok() && !rpc::IsDryRun(request))
    status = CheckClearance(write.tx(), write.effects(), write.clearance().kind);
  // The audit trail has a refusal under the environment, so its message says which config it was.
  RETURN_IF_ERROR(IsRefusal(status) ? Prefixed(now.ns().name.target(), status) : status);
  v1::NacosConfigChange change;
  change.set_namespace_(now.ns().name.str());
  return change;
}

absl::StatusOr<v1::NacosConfigChange> PublishNacosConfig(
    Write& write, const v1::PublishNacosConfigRequest& request, const Publisher& publisher,
    const OpennessFinder& find_openness) {
  ASSIGN_OR_RETURN(const NacosStore store, StoreToWriteIn(write, request.parent()));
  ASSIGN_OR_RETURN(const nacos::ConfigName config, nacos::ConfigName::From(request.config()));
  if (absl::StripAsciiWhitespace(request.content()).empty())
    return Error(reasons::kInvalidField, "the content is blank; remove the config instead");

  Placement place;
  NacosWriter writer;
  const auto place_and_admit = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(place, Placement::Of(write.tx(), store, config));
    ASSIGN_OR_RETURN(writer,
                     NacosWriter::Admit(write, store, place, /*prepares=*/true, find_openness));
    return absl::OkStatus();
  };
  // First publishes take turns, and each looks again at what the one before has made. So does one
  // that is refused, which may have seen only half of that.
  const absl::Status at_first = place_and_admit();
  const bool may_have_raced = absl::IsAlreadyExists(at_first) || absl::IsPermissionDenied(at_first);
  if (!may_have_raced) RETURN_IF_ERROR(at_first);
  const bool takes_turn = may_have_raced || place.needs_preparing();
  if (takes_turn) {
    RETURN_IF_ERROR(Catalog::Lock(write).status());
    RETURN_IF_ERROR(place_and_admit());
  }
  RETURN_IF_ERROR(CheckNoRestoreIsPending(write, store, place));
  if (takes_turn) RETURN_IF_ERROR(place.Prepare(write, store));

  ASSIGN_OR_RETURN(Namespace ns, LockNamespace(write, place.name));
  ASSIGN_OR_RETURN(PublishedText now, PublishedText::Load(write.tx(), std::move(ns)));

  const bool compares = !request.cas_md5().empty() && place.is_reached && !now.text().empty();
  if (compares && now.has_secrets() && !writer.may_read_secrets) {
    return Error(reasons::kPermissionDenied, "permission denied: ", config.Describe(),
                 " has secrets, so a publish with its MD5 takes the permission to read them");
  }
  ASSIGN_OR_RETURN(std::optional<Draft> next,
                   now.Parse(write, request.content(), writer.may_read_secrets));
  if (!next) return NothingChanges(write, store, now.ns().name.str());
  if (compares && !absl::EqualsIgnoreCase(request.cas_md5(), nacos::Md5Of(now.text()))) {
    ASSIGN_OR_RETURN(const auto branches, FindPublishedBranches(write.tx(), {now.ns()}));
    return Error(reasons::kStaleRelease, config.Describe(),
                 " has changed since it had that MD5; read it again",
                 branches.empty()
                     ? ""
                     : absl::StrCat(". If the client is on branch ", branches.front().name.target(),
                                    ", what it reads is not the text that it replaces"));
  }
  return ReplaceText(write, publisher, now, *std::move(next), request,
                     "Published by a Nacos client");
}

// A branch's release is laid over its parent's, so its clients would go on getting its own values.
absl::Status CheckNoBranchServes(db::Transaction& tx, const Namespace& ns) {
  ASSIGN_OR_RETURN(const std::vector<Namespace> branches, FindPublishedBranches(tx, {ns}));
  for (const Namespace& branch : branches) {
    ASSIGN_OR_RETURN(const bool reaches_clients, ReachesClients(tx, branch));
    ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, branch));
    const auto has_value = [](const Entry& entry) { return entry.value.has_value(); };
    if (!reaches_clients || std::ranges::none_of(released, has_value)) continue;
    return Error(reasons::kInUse, "branch ", branch.name.target(),
                 " would go on serving part of the config; promote or abandon it first");
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::NacosConfigChange> RemoveNacosConfig(Write& write,
                                                        const v1::RemoveNacosConfigRequest& request,
                                                        const Publisher& publisher,
                                                        const OpennessFinder& find_openness) {
  ASSIGN_OR_RETURN(const NacosStore store, StoreToWriteIn(write, request.parent()));
  ASSIGN_OR_RETURN(const nacos::ConfigName config, nacos::ConfigName::From(request.config()));
  ASSIGN_OR_RETURN(const Placement place, Placement::Of(write.tx(), store, config));
  RETURN_IF_ERROR(
      NacosWriter::Admit(write, store, place, /*prepares=*/false, find_openness).status());
  RETURN_IF_ERROR(CheckNoRestoreIsPending(write, store, place));
  if (!place.is_reached) return NothingChanges(write, store, "");

  ASSIGN_OR_RETURN(Namespace ns, LockNamespace(write, place.name));
  RETURN_IF_ERROR(CheckNoBranchServes(write.tx(), ns));
  ASSIGN_OR_RETURN(PublishedText now, PublishedText::Load(write.tx(), std::move(ns)));
  if (now.text().empty()) return NothingChanges(write, store, "");
  return ReplaceText(write, publisher, now, Draft(), request, "Removed by a Nacos client");
}

}  // namespace

void AddNacosConfigHandlers(Router& router, const Publisher& publisher,
                            const OpennessFinder& find_openness) {
  router.Add(PublishNacosConfig, publisher, find_openness);
  router.Add(RemoveNacosConfig, publisher, find_openness);
}

}  // namespace serin::admin
