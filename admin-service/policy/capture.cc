#include "admin-service/policy/capture.h"

#include <map>
#include <set>
#include <utility>

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/catalog/records.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/editor_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/drafts/writers.h"
#include "admin-service/config/releases/preview.h"
#include "admin-service/config/releases/warnings.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/savepoint.h"
#include "admin-service/policy/basis.h"
#include "common/base/error.h"
#include "common/base/to_vector.h"
#include "common/changelog/release_reader.h"
#include "common/model/resolution/rules.h"

namespace serin::admin {
namespace {

using internal::v1::StoredChangeRequest;

// A namespace or branch as its clients have it.
struct ServedState {
  // If it has been removed since it was `earlier`, this is what its clients fall back to.
  static absl::StatusOr<ServedState> Of(db::Transaction& tx, const ResourceName& name,
                                        const Namespace* earlier) {
    if (name.ns.empty()) return ServedState();
    absl::StatusOr<Namespace> ns = FindNamespace(tx, name);
    if (absl::IsNotFound(ns.status())) {
      if (earlier == nullptr || earlier->id == 0 || earlier->parent != nullptr)
        return ServedState();
      ns = *earlier;
      ns->current_release = 0;
      ns->current_release_uid.clear();
    }
    RETURN_IF_ERROR(ns.status());
    ServedState state{.ns = *ns};
    if (ns->parent != nullptr) {
      ASSIGN_OR_RETURN(state.branch, LoadBranch(tx, *ns));
    }
    ASSIGN_OR_RETURN(const Preview preview, Preview::Load(tx, *ns));
    ASSIGN_OR_RETURN(state.own, LoadReleased(tx, *ns));
    state.view = preview.At(ns->current_release, state.own);
    state.parents_view = preview.Without();
    return state;
  }

  Namespace ns;
  Content own;
  ClientView view;
  // For a branch, what its parent's clients have.
  ClientView parents_view;
  v1::Branch branch;
};

// By the keys of their names.
using ServedStates = std::map<std::string, ServedState>;

absl::StatusOr<ServedStates> ServedStatesOf(db::Transaction& tx,
                                            const std::vector<ResourceName>& names,
                                            const ServedStates& earlier) {
  ServedStates states;
  for (const ResourceName& name : names) {
    const Namespace* was = earlier.empty() ? nullptr : &earlier.at(name.key()).ns;
    ASSIGN_OR_RETURN(states[name.key()], ServedState::Of(tx, name, was));
  }
  return states;
}

std::string AudienceOf(const Effect& effect, const ServedState& before, const ServedState& after) {
  if (effect.kind == Effect::Kind::kWidening) {
    return absl::StrCat("clients picked by ", DescribeRules(after.branch.rules()),
                        " (now: ", DescribeRules(before.branch.rules()), ")");
  }
  if (effect.kind == Effect::Kind::kRollout) return "more clients at each step, and finally all";
  if (effect.kind == Effect::Kind::kRegistry) return "the service's subscribers";
  if (effect.target.kind() == NameKind::kEnvironment) return "the environment's Nacos clients";
  if (!effect.target.workload.empty()) return "the workload's callers";
  if (!effect.target.branch.empty()) {
    return "clients picked by " + DescribeRules(before.branch.rules());
  }
  return before.ns.is_public && !before.ns.is_override() ? "all its clients, in every app"
                                                         : "all its clients";
}

// Unless it makes a release, an effect with a branch moves clients from the parent to that.
bool MovesClients(const Effect& effect) {
  return !effect.branch.app.empty() && effect.kind != Effect::Kind::kRelease &&
         effect.kind != Effect::Kind::kRemoval;
}

// `source` is the effect's branch, if it has one.
ReleaseViews ViewsOf(const Effect& effect, const ServedState& before, const ServedState& after,
                     const ServedState& source) {
  return MovesClients(effect) ? ReleaseViews{source.parents_view, source.view}
                              : ReleaseViews{before.view, after.view};
}

class Recorder {
 public:
  Recorder(const Read& read, const ActionExecutor& executor, const v1::Action& action,
           const v1::CreateChangeRequestRequest& terms)
      : read_(read), executor_(executor), action_(action), terms_(terms) {}

  absl::StatusOr<StoredChangeRequest> Run() {
    // Only the action knows what it touches, so it runs once to say what to lock.
    RETURN_IF_ERROR(DryRun(tx(), [this] { return Execute(); }));
    ASSIGN_OR_RETURN(const std::vector<ResourceName> basis, Basis());
    RETURN_IF_ERROR(LockResources(tx(), basis));
    ASSIGN_OR_RETURN(before_, ServedStatesOf(tx(), basis, {}));
    const auto execute_and_load = [&]() -> absl::Status {
      RETURN_IF_ERROR(Execute());
      ASSIGN_OR_RETURN(after_, ServedStatesOf(tx(), basis, before_));
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(DryRun(tx(), execute_and_load));
    ASSIGN_OR_RETURN(const std::vector<ResourceName> touched, Basis());
    if (touched != basis) {
      return Error(reasons::kDatabaseConflict, "what the action is about has just changed");
    }
    if (terms_.has_revert_after()) RETURN_IF_ERROR(CheckCanBeReverted());

    for (const ResourceName& name : basis) {
      ASSIGN_OR_RETURN((*stored_.mutable_basis())[name.str()], FingerprintOf(tx(), name));
    }
    AddAuthor(read_.actor().user);
    for (const Effect& effect : done_.effects) RETURN_IF_ERROR(AddEffect(effect));
    ASSIGN_OR_RETURN(const std::vector<Namespace> published, Published());
    for (const Namespace& ns : published) RETURN_IF_ERROR(AddSnapshot(ns));
    *stored_.mutable_request()->mutable_action() = Pinned();
    AddWarningsIn(*done_.reply);
    return std::move(stored_);
  }

 private:
  db::Transaction& tx() const { return read_.tx(); }

  absl::Status Execute() {
    const Clearance preview{.kind = Clearance::Kind::kUnderWay,
                            .previews_emergency = terms_.emergency()};
    ASSIGN_OR_RETURN(done_, executor_.Execute(tx(), read_.actor(), action_, {}, preview));
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<Namespace>> Published() const {
    std::vector<Namespace> published;
    if (!action_.has_publish()) return published;
    for (const v1::PublishRequest::Other& part : PartsOf(action_.publish())) {
      ASSIGN_OR_RETURN(published.emplace_back(), FindNamespace(tx(), part.name()));
    }
    return published;
  }

  absl::StatusOr<std::vector<ResourceName>> Basis() const {
    std::map<std::string, ResourceName> by_key;
    for (const Effect& effect : done_.effects) {
      by_key[effect.target.key()] = effect.target;
      if (!effect.branch.app.empty()) by_key[effect.branch.key()] = effect.branch;
    }
    ASSIGN_OR_RETURN(const std::vector<Namespace> published, Published());
    for (const Namespace& ns : published) {
      by_key[ns.name.key()] = ns.name;
      if (ns.root().current_release != 0) continue;
      ASSIGN_OR_RETURN(const std::optional<Namespace> fallback, FindFallback(tx(), ns));
      if (fallback) by_key[fallback->name.key()] = fallback->name;
    }
    return MapValues(by_key);
  }

  absl::Status CheckCanBeReverted() const {
    if (!action_.has_publish() && !action_.has_promote_branch()) {
      return Error(reasons::kInvalidField, "only a publish or a promotion can be reverted");
    }
    for (const v1::Release& release : ReleasesIn(*done_.reply)) {
      if (release.number() > 1) continue;
      ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(release.name()));
      return Error(reasons::kNoEarlierRelease, "this would be the first release of ",
                   name.WithRelease(0).target(), ", so there is nothing to revert to");
    }
    return absl::OkStatus();
  }

  absl::Status AddEffect(const Effect& effect) {
    const ServedState& before = before_.at(effect.target.key());
    const ServedState& after = after_.at(effect.target.key());
    v1::ChangeRequest::Effect& shown = *stored_.mutable_request()->add_effects();
    shown.set_target(effect.target.str());
    shown.set_summary(effect.summary);
    shown.set_audience(AudienceOf(effect, before, after));
    shown.set_detail(effect.detail);

    const bool has_branch = !effect.branch.app.empty();
    const ServedState& source = has_branch ? before_.at(effect.branch.key()) : before;
    const auto [now, next] = ViewsOf(effect, before, after, source);
    const std::vector<Change> changes = Compare(now.entries, next.entries);
    StoredChangeRequest::Diff& diff = *stored_.add_diffs();
    for (const Change& change : changes) {
      RETURN_IF_ERROR(AddStoredId(source.ns, change.before, *diff.mutable_old_value_ids()));
      RETURN_IF_ERROR(AddStoredId(source.ns, change.after, *diff.mutable_new_value_ids()));
      const std::string old_origin = now.OriginOf(change.before, source.ns);
      const std::string new_origin = next.OriginOf(change.after, source.ns);
      if (!old_origin.empty()) (*diff.mutable_old_origins())[change.key()] = old_origin;
      if (!new_origin.empty()) (*diff.mutable_new_origins())[change.key()] = new_origin;
    }
    if (!changes.empty()) shown.mutable_diff()->set_format(ToProto(source.ns.format()));
    if (effect.kind == Effect::Kind::kRemoval) return absl::OkStatus();
    if (MovesClients(effect) && source.ns.is_override()) {
      ASSIGN_OR_RETURN(const Preview preview, Preview::Load(tx(), source.ns));
      std::vector<std::string> warnings;
      RETURN_IF_ERROR(
          WarnOfUnseenEdits(tx(), preview, {now, next}, {}, RefsTo(source.own), warnings));
      stored_.mutable_request()->mutable_warnings()->Add(warnings.begin(), warnings.end());
    }
    // An edit counts even where it equals the value that it hides. A first release also takes away
    // keys that were never its own.
    const Format format = source.ns.format();
    std::vector<std::string> edited =
        MovesClients(effect) ? KeyDiff(format, {}, RefsTo(source.own)).keys()
                             : KeyDiff(format, RefsTo(before.own), RefsTo(after.own)).keys();
    std::ranges::move(KeyDiff(format, now.own, next.own).keys(), std::back_inserter(edited));
    // A promoted file is composed anew, so its keys' writers are those of the branch.
    const bool is_from_branch =
        has_branch && (MovesClients(effect) || format != Format::kProperties);
    return AddAuthorsOf(effect, source.ns, is_from_branch ? source.own : after.own, edited);
  }

  // A composed file has no row, or had one only while the action was tried.
  absl::Status AddStoredId(const Namespace& ns, const Entry* entry,
                           google::protobuf::RepeatedField<int64_t>& ids) const {
    if (entry == nullptr) return absl::OkStatus();
    ids.Add(entry->id);
    if (ns.format() == Format::kProperties) return absl::OkStatus();
    ASSIGN_OR_RETURN(
        const bool is_stored,
        ReturnsAnyRow(tx(), "SELECT true FROM config_values WHERE id = $1", {entry->id}));
    if (is_stored) return absl::OkStatus();
    Entry copy = *entry;
    copy.id = 0;
    RETURN_IF_ERROR(StoreComposed(tx(), ns, {&copy}));
    *ids.rbegin() = copy.id;
    return absl::OkStatus();
  }

  absl::Status AddAuthorsOf(const Effect& effect, const Namespace& ns, const Content& brought,
                            const std::vector<std::string>& edited) {
    ASSIGN_OR_RETURN(const Writers writers, WritersOf(tx(), ns, RefsTo(brought), edited));
    for (const auto& [key, writer] : writers) AddAuthor(writer);
    if (effect.branch.app.empty() && !action_.has_publish()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::vector<std::string> editors, EditorsOf(tx(), ns, edited));
    for (const std::string& editor : editors) AddAuthor(editor);
    return absl::OkStatus();
  }

  void AddWarningsIn(const rpc::Message& reply) {
    const auto* field = reply.GetDescriptor()->FindFieldByName("warnings");
    if (field == nullptr) return;
    auto& warnings = *stored_.mutable_request()->mutable_warnings();
    for (int i = 0; i < reply.GetReflection()->FieldSize(reply, field); ++i) {
      warnings.Add(reply.GetReflection()->GetRepeatedString(reply, field, i));
    }
    if (const auto* outcome = dynamic_cast<const v1::ReleaseOutcome*>(&reply)) {
      for (const v1::ReleaseOutcome& other : outcome->others())
        warnings.MergeFrom(other.warnings());
    }
  }

  void AddAuthor(const std::string& user) {
    if (authors_.insert(Id(user).key()).second) {
      stored_.mutable_request()->add_authors(UserNamed(user));
    }
  }

  absl::Status AddSnapshot(const Namespace& ns) {
    ASSIGN_OR_RETURN(const Draft draft, LoadDraft(tx(), ns));
    StoredChangeRequest::Snapshot& snapshot = *stored_.add_snapshots();
    snapshot.set_name(ns.name.key());
    for (const Item& item : draft.items) snapshot.add_value_ids(item.entry.id);
    *snapshot.mutable_layout() = LayoutOf(draft);
    return absl::OkStatus();
  }

  // So that saving a new version of a pipeline, or editing a branch, changes no request.
  v1::Action Pinned() const {
    v1::Action action = action_;
    if (action.has_merge_branch()) {
      const ResourceName& name = done_.effects.at(0).branch;
      action.mutable_merge_branch()->set_etag(before_.at(name.key()).ns.draft_etag);
    }
    if (action.has_start_rollout() && action.start_rollout().has_pipeline()) {
      action.mutable_start_rollout()->set_pipeline_version(
          dynamic_cast<const v1::Rollout&>(*done_.reply).pipeline_version());
    }
    return action;
  }

  const Read& read_;
  const ActionExecutor& executor_;
  const v1::Action& action_;
  const v1::CreateChangeRequestRequest& terms_;
  ActionResult done_;
  ServedStates before_;
  ServedStates after_;
  std::set<std::string> authors_;
  StoredChangeRequest stored_;
};

absl::StatusOr<Content> ValuesOf(db::Transaction& tx,
                                 const google::protobuf::RepeatedField<int64_t>& ids) {
  return changelog::ReadValues(tx, {ids.begin(), ids.end()});
}

}  // namespace

absl::StatusOr<StoredChangeRequest> Capture(const Read& read, const ActionExecutor& executor,
                                            const v1::Action& action,
                                            const v1::CreateChangeRequestRequest& terms) {
  return Recorder(read, executor, action, terms).Run();
}

absl::StatusOr<DraftSnapshots> LoadDraftSnapshots(db::Transaction& tx,
                                                  const StoredChangeRequest& stored) {
  DraftSnapshots snapshots;
  for (const StoredChangeRequest::Snapshot& snapshot : stored.snapshots()) {
    ASSIGN_OR_RETURN(const Content content, ValuesOf(tx, snapshot.value_ids()));
    snapshots[snapshot.name()] = LaidOut(snapshot.layout(), content);
  }
  return snapshots;
}

}  // namespace serin::admin
