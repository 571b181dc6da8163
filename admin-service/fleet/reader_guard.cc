#include "admin-service/fleet/reader_guard.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "admin-service/config/releases/open_api_waiver.h"
#include "admin-service/fleet/client_visitor.h"
#include "admin-service/fleet/lockout.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/readers.h"
#include "common/model/formats/sections.h"

namespace serin::admin {
namespace {

struct ApolloReading {
  static ApolloReading Of(Format format, const EntryRefs& served) {
    ApolloReading reading;
    if (format == Format::kProperties) {
      reading.has_profiles = std::ranges::any_of(served, [](const Entry* entry) {
        return SectionNumber(entry->key, *entry->value).has_value();
      });
    }
    if (format != Format::kYaml || served.empty()) return reading;
    const absl::StatusOr<Outline::Ref> outline = Outline::Of(format, *served.front()->value);
    if (!outline.ok()) return reading;
    reading.faults = WhyJavaCannotLoad(**outline);
    reading.has_profiles = !std::ranges::all_of((*outline)->conditions, &std::string::empty);
    return reading;
  }

  std::map<std::string, std::string> faults;
  bool has_profiles = false;
};

absl::StatusOr<std::vector<std::string>> ApolloClientsOf(db::Transaction& tx, const Namespace& ns,
                                                         bool only_other_apps) {
  std::vector<std::string> names;
  RETURN_IF_ERROR(VisitClients(
      tx, ns.root(), absl::InfiniteFuture(), "",
      [&](const StoredSession& stored, const Layers& /*expected*/, v1::Client& client) {
        if (only_other_apps && Id(client.app()) == ns.name.app) return true;
        if (!stored.was_refused() && client.protocol() == v1::Client::PROTOCOL_APOLLO)
          names.push_back(NameOfClient(client));
        return true;
      }));
  return names;
}

}  // namespace

absl::Status GuardApolloReaders(Write& write, const GuardInput& input) {
  const Format format = input.ns.format();
  ApolloReading next = ApolloReading::Of(format, input.views.next.entries);
  if (!next.faults.empty()) {
    // If they could not load it before either, they are not Java's, or this is no worse.
    for (const auto& [kind, cause] : ApolloReading::Of(format, input.views.now.entries).faults)
      next.faults.erase(kind);
  }
  const bool refuses = !next.faults.empty() && !input.proposal.may_lock_out;
  if (!refuses && !next.has_profiles) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool is_waived, IsWaivedForOpenApi(write, input.ns.name));
  ASSIGN_OR_RETURN(const std::vector<std::string> clients,
                   ApolloClientsOf(write.tx(), input.ns, is_waived));
  if (clients.empty()) return absl::OkStatus();
  if (refuses) {
    const bool is_hidden = input.views.next.entries.front()->is_wholly_secret();
    return Error(reasons::kInUse, "Apollo's Java client cannot load this file",
                 is_hidden ? "" : ", since " + next.faults.begin()->second,
                 ", and live clients read it by Apollo's protocol: ", QuoteSome(clients),
                 "; change the file, or force it if none of them is Java's");
  }
  input.warnings.push_back(absl::StrCat(
      "Apollo's clients ",
      format == Format::kYaml ? "merge the sections of all profiles, whichever is active"
                              : "do not apply the sections of profiles",
      ", and some read this namespace: ", QuoteSome(clients)));
  return absl::OkStatus();
}

}  // namespace serin::admin
