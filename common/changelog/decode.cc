#include "common/changelog/decode.h"

#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/macros.h"
#include "common/changelog/release_reader.h"
#include "common/model/resource_name.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::changelog {
namespace {

// Returns empty releases at once, and then loads all of them in one batch.
class ReleaseLoader {
 public:
  // What `owner` is at now, given what it was at (which may be null).
  ServedRelease Advance(const ServedRelease* before, const std::string& uid,
                        const std::string& secrecy, ResourceName owner) {
    if (uid.empty()) return {};
    std::shared_ptr<const Release> replaced = before == nullptr ? nullptr : before->release;
    // A release that was read before the set of secret keys changed has stale `secret` flags.
    if (replaced != nullptr && replaced->secrecy != secrecy) replaced = nullptr;
    if (replaced != nullptr && replaced->uid == uid) return *before;
    auto release = std::make_shared<Release>(Release{.uid = uid, .secrecy = secrecy});
    wanted_.push_back({release, std::move(owner), replaced});
    return {std::move(release), std::move(replaced)};
  }

  absl::Status Load(db::Transaction& tx) {
    std::vector<std::string> uids;
    for (const Wanted& wanted : wanted_) {
      if (!wanted.has_much_to_reuse()) uids.push_back(wanted.release->uid);
    }
    ASSIGN_OR_RETURN(auto stored, ReadReleases(tx, uids));
    for (const Wanted& wanted : wanted_) {
      if (!wanted.has_much_to_reuse()) continue;
      const std::string& uid = wanted.release->uid;
      ASSIGN_OR_RETURN(
          stored[uid],
          ReadRelease(tx, uid, {RefsTo(wanted.replaced->content), wanted.replaced->uid}));
    }
    return Fill(std::move(stored));
  }

  absl::Status Fill(ReleasesByUid stored) {
    for (const Wanted& wanted : wanted_) {
      Release& release = *wanted.release;
      const auto found = stored.find(release.uid);
      if (found == stored.end())
        return absl::DataLossError("release " + release.uid + " is missing");
      StoredRelease& loaded = found->second;
      release.number = loaded.number;
      release.name = wanted.owner.WithRelease(loaded.number).str();
      release.spelled_key = absl::StrCat(wanted.owner.app.str(), "/", wanted.owner.cluster.str(),
                                         "/", wanted.owner.ns.str());
      release.create_time = loaded.create_time;
      release.content = std::move(loaded.content);
      release.without_secrets = WithoutSecrets(release, FormatOf(wanted.owner.ns.str()));
    }
    return absl::OkStatus();
  }

 private:
  struct Wanted {
    bool has_much_to_reuse() const {
      return replaced != nullptr && replaced->content.size() >= kMinKnownEntries;
    }

    std::shared_ptr<Release> release;
    ResourceName owner;
    std::shared_ptr<const Release> replaced;
  };

  std::vector<Wanted> wanted_;
};

const ServedRelease* CurrentOfBranch(const ServedNamespace* served, const Id& id) {
  if (served == nullptr) return nullptr;
  for (const ServedBranch& branch : served->branches) {
    if (branch.id == id) return &branch.current;
  }
  return nullptr;
}

absl::StatusOr<ServedNamespace> DecodeNamespace(const internal::v1::ServedNamespace& stored,
                                                const ServedNamespace* before,
                                                ReleaseLoader& loader) {
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(stored.name()));
  ServedNamespace served{loader.Advance(before == nullptr ? nullptr : &before->current,
                                        stored.release_uid(), stored.secrecy(), name)};
  served.whole_releases = stored.whole_releases();
  for (const std::string& reader : stored.secret_readers()) served.secret_readers.emplace(reader);
  for (const internal::v1::ServedNamespace::Branch& branch : stored.branches()) {
    const Id id(branch.id());
    ASSIGN_OR_RETURN(Rules rules, Rules::Compile(branch.rules(), branch.salt()));
    served.branches.push_back({id, std::move(rules),
                               loader.Advance(CurrentOfBranch(before, id), branch.release_uid(),
                                              stored.secrecy(), name.WithBranch(id)),
                               branch.in_rollout()});
  }
  return served;
}

absl::StatusOr<std::vector<std::optional<ServedNamespace>>> DecodeNamespaces(
    const std::vector<Entry>& entries, const Directory& known, ReleaseLoader& loader) {
  std::vector<std::optional<ServedNamespace>> states;
  for (const Entry& entry : entries) {
    std::optional<ServedNamespace>& state = states.emplace_back();
    if (!entry.data) continue;
    ASSIGN_OR_RETURN(const auto stored, DataOf<internal::v1::ServedNamespace>(entry));
    ASSIGN_OR_RETURN(state, DecodeNamespace(stored, known.Find(entry.key), loader));
  }
  return states;
}

}  // namespace

absl::Status Damaged(const Entry& entry) {
  return absl::DataLossError(absl::StrCat("the change log's entry for ", entry.key, " is damaged"));
}

absl::StatusOr<std::vector<std::optional<ServedNamespace>>> DecodeReleases(
    db::Transaction& tx, const std::vector<Entry>& entries, const Directory& known) {
  ReleaseLoader loader;
  ASSIGN_OR_RETURN(auto states, DecodeNamespaces(entries, known, loader));
  RETURN_IF_ERROR(loader.Load(tx));
  return states;
}

absl::StatusOr<std::vector<std::optional<ServedNamespace>>> DecodeReleases(
    ReleasesByUid releases, const std::vector<Entry>& entries) {
  ReleaseLoader loader;
  ASSIGN_OR_RETURN(auto states, DecodeNamespaces(entries, Directory(), loader));
  RETURN_IF_ERROR(loader.Fill(std::move(releases)));
  return states;
}

absl::StatusOr<Id> DecodePublicOwner(const Entry& entry) {
  ASSIGN_OR_RETURN(const auto stored, DataOf<internal::v1::PublicNamespace>(entry));
  return Id(stored.owner_app());
}

}  // namespace serin::changelog
