#include "admin-service/fleet/client_status.h"

#include <algorithm>

#include "absl/strings/match.h"

#include "admin-service/core/conventions.h"
#include "common/model/resolution/view.h"

namespace serin::admin {
namespace {

using Reported = internal::v1::ClientSession::Namespace;

bool IsClientOf(const ResourceName& target, const v1::Client& client, const Reported& reported,
                const Layers& expected) {
  const std::string prefix = target.str() + "/";
  const auto within = [&prefix](const std::string& release) {
    return absl::StartsWithIgnoreCase(release, prefix);
  };
  const auto expected_within = [&](const Layer& layer) {
    return within(layer.current.release->name);
  };
  if (std::ranges::any_of(reported.releases(), within) ||
      std::ranges::any_of(expected, expected_within)) {
    return true;
  }
  return target.branch.empty() && Id(client.app()) == target.app &&
         Id(client.cluster()) == target.cluster;
}

v1::Client::Progress ProgressOf(const StoredSession& stored, const Reported& reported,
                                const Layers& expected) {
  if (reported.view_id() != (expected.empty() ? "" : ViewId(expected))) {
    return stored.watching ? v1::Client::PROGRESS_PENDING : v1::Client::PROGRESS_NOT_WATCHING;
  }
  if (reported.state() == v1::Client::STATE_REJECTED) return v1::Client::PROGRESS_REJECTED;
  if (reported.state() == v1::Client::STATE_RETRYING) return v1::Client::PROGRESS_PENDING;
  const bool owes_a_report =
      stored.session.will_report() && reported.state() == v1::Client::STATE_DELIVERED;
  return owes_a_report ? v1::Client::PROGRESS_PENDING : v1::Client::PROGRESS_CURRENT;
}

void NoteReleasesOf(const ResourceName& ns, v1::Client& client) {
  for (const std::string& release : client.releases()) {
    const absl::StatusOr<ResourceName> name = ResourceName::Parse(release);
    if (!name.ok() || name->Namespace() != ns) continue;
    if (name->branch.empty()) {
      client.set_release(name->release);
    } else {
      client.set_branch(name->branch.str());
      client.set_branch_release(name->release);
    }
  }
}

}  // namespace

std::optional<v1::Client> ClientStatusOf(const StoredSession& stored, const Layers& expected,
                                         const ResourceName& target) {
  const auto& namespaces = stored.session.namespaces();
  const auto reported = std::ranges::find(namespaces, target.ns.key(), &Reported::key);
  if (reported == namespaces.end()) return std::nullopt;
  if (!IsClientOf(target, stored.session.client(), *reported, expected)) return std::nullopt;

  v1::Client client = stored.session.client();
  client.set_view_id(reported->view_id());
  *client.mutable_releases() = reported->releases();
  NoteReleasesOf(target.Namespace(), client);
  client.set_state(reported->state());
  client.set_reason(reported->reason());
  client.set_progress(ProgressOf(stored, *reported, expected));
  client.set_watching(stored.watching);
  client.set_replica_lost(stored.replica_lost);
  *client.mutable_connect_time() = ToTimestamp(stored.connect_time);
  *client.mutable_update_time() = ToTimestamp(stored.update_time);
  if (stored.depart_time) *client.mutable_depart_time() = ToTimestamp(*stored.depart_time);
  return client;
}

}  // namespace serin::admin
