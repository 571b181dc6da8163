#include "admin-service/workloads/routers/virtual_service.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "admin-service/workloads/spec/objects.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin::workloads {
namespace {

using kube::At;
using kube::ListAt;
using kube::NumberAt;
using kube::TextAt;
using Entries = Json::array_t;

constexpr const char* kHeaderEntrySuffix = ".canary";

std::string HeaderEntryName(const DesiredState& desired) {
  return desired.id() + kHeaderEntrySuffix;
}
// A route has no field to say who made it, so its VirtualService has this annotation if Serin did.
std::string MadeAnnotation(const DesiredState& desired) { return "routes.serin/" + desired.id(); }
bool IsMesh(const Route& route) { return route.gateway() == kMeshGateway; }
std::string PathOf(const Route& route) { return IsMesh(route) ? "/" : route.path(); }

std::string EntryTitle(const Route& route, const Entries& entries, size_t place) {
  const std::string name = TextAt(entries[place], "name");
  return absl::StrCat("route ", name.empty() ? absl::StrCat(place + 1) : Quote(name),
                      " of VirtualService ", Quote(route.virtual_service()));
}

// The prefixes under which the entry takes every request.
std::vector<std::string> PrefixesOf(const Json& entry) {
  if (ListAt(entry, "match").empty()) return {"/"};
  std::vector<std::string> prefixes;
  for (Json match : ListAt(entry, "match")) {
    if (!match.is_object()) continue;
    const Json uri = At(match, "uri");
    for (const char* field : {"uri", "name", "ignoreUriCase", "statPrefix"}) match.erase(field);
    if (!match.empty()) continue;
    const std::string regex = TextAt(uri, "regex");
    if (uri.is_null() || regex == ".*" || regex == "/.*") prefixes.emplace_back("/");
    if (uri.contains("prefix"))
      prefixes.push_back(std::max<std::string>(TextAt(uri, "prefix"), "/"));
  }
  return prefixes;
}

bool HasPrefix(const Json& entry, const std::string& path) {
  return std::ranges::count(PrefixesOf(entry), path) > 0;
}

// The place of the first entry that takes every request under `path`, or else the end.
size_t FirstToCover(const Entries& entries, const std::string& path) {
  const auto covers = [&path](const Json& entry) {
    return std::ranges::any_of(PrefixesOf(entry), [&path](const std::string& prefix) {
      return absl::StartsWith(path, prefix);
    });
  };
  return std::ranges::find_if(entries, covers) - entries.begin();
}

bool LeadsOnlyToService(const DesiredState& desired, const Json& entry) {
  const Entries& destinations = ListAt(entry, "route");
  return !destinations.empty() && std::ranges::all_of(destinations, [&](const Json& destination) {
    return desired.IsService(TextAt(destination, "destination.host"));
  });
}

// The paths that the entry may still have, in this VirtualService.
std::vector<std::string> FormerPaths(const DesiredState& desired, const Route& route) {
  std::vector<std::string> paths;
  for (const Route& former : desired.spec.former_routes()) {
    if (former.virtual_service() == route.virtual_service() && PathOf(former) != PathOf(route)) {
      paths.push_back(PathOf(former));
    }
  }
  return paths;
}

std::optional<size_t> FindEntry(const DesiredState& desired, const Route& route,
                                const Entries& entries) {
  for (size_t i = 0; i < entries.size(); ++i) {
    if (TextAt(entries[i], "name") == desired.id()) return i;
  }
  std::vector<std::string> paths = FormerPaths(desired, route);
  paths.insert(paths.begin(), PathOf(route));
  for (const std::string& path : paths) {
    for (size_t i = 0; i < entries.size(); ++i) {
      if (HasPrefix(entries[i], path) && LeadsOnlyToService(desired, entries[i])) return i;
    }
  }
  return std::nullopt;
}

Entries EntriesWithoutHeaderRoute(const DesiredState& desired, const Json& service) {
  Entries entries = ListAt(service, "spec.http");
  std::erase_if(entries, [&](const Json& entry) {
    return TextAt(entry, "name") == HeaderEntryName(desired);
  });
  return entries;
}

Json MatchFor(const std::string& path) { return Json::array({{{"uri", {{"prefix", path}}}}}); }

// Returns whether it had a former path.
bool MoveToPath(const DesiredState& desired, const Route& route, Json& entry) {
  for (const std::string& former : FormerPaths(desired, route)) {
    if (ListAt(entry, "match").empty() && former == "/") entry["match"] = MatchFor(former);
    bool moved = false;
    for (size_t i = 0; i < ListAt(entry, "match").size(); ++i) {
      if (TextAt(entry["match"][i], "uri.prefix") != former) continue;
      entry["match"][i]["uri"]["prefix"] = PathOf(route);
      moved = true;
    }
    if (moved) return true;
  }
  return false;
}

// Inserts the entry before any that would take all its requests, and so after all that are more
// specific.
absl::StatusOr<size_t> InsertEntry(const Route& route, Json entry, Entries& entries) {
  size_t place = FirstToCover(entries, PathOf(route));
  if (place < entries.size() && HasPrefix(entries[place], PathOf(route))) {
    return Error(reasons::kClusterRefused, EntryTitle(route, entries, place), " sends the path ",
                 Quote(PathOf(route)), " elsewhere already; remove it, or choose another path");
  }
  // Or the broader entry's header route would take some of the new entry's requests.
  if (place > 0 && absl::EndsWith(TextAt(entries[place - 1], "name"), kHeaderEntrySuffix)) --place;
  entries.insert(entries.begin() + static_cast<ptrdiff_t>(place), std::move(entry));
  return place;
}

// Returns the entry's place, once it is there and has the route's path.
absl::StatusOr<size_t> PlaceEntry(const DesiredState& desired, const Route& route,
                                  int64_t service_port, Entries& entries) {
  const std::optional<size_t> found = FindEntry(desired, route, entries);
  if (!found) {
    Json destination{{"host", desired.host()}};
    // Without a port, a call from the mesh keeps the port that it was made to.
    if (!IsMesh(route)) destination["port"]["number"] = service_port;
    Json entry{{"name", desired.id()}, {"route", Json::array({{{"destination", destination}}})}};
    if (!IsMesh(route)) entry["match"] = MatchFor(route.path());
    return InsertEntry(route, std::move(entry), entries);
  }
  if (!LeadsOnlyToService(desired, entries[*found])) {
    return Error(reasons::kClusterRefused, EntryTitle(route, entries, *found),
                 " leads somewhere other than the Service ", Quote(desired.id()), "; rename it");
  }
  Json entry = entries[*found];
  if (!MoveToPath(desired, route, entry)) return *found;
  entries.erase(entries.begin() + static_cast<ptrdiff_t>(*found));
  return InsertEntry(route, std::move(entry), entries);
}

// Keeps the port, headers and whatever else the entry's destinations have.
Json DestinationFor(const Json& entry, int64_t iteration, int weight) {
  Json destination = kube::ItemWith(entry, "route", "destination.subset", SubsetName(iteration));
  if (destination.is_null()) destination = ListAt(entry, "route").front();
  destination["destination"]["subset"] = SubsetName(iteration);
  destination["weight"] = weight;
  return destination;
}

Json HeaderEntry(const DesiredState& desired, const std::string& header, Json entry) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(header, absl::MaxSplits('=', 1));
  entry["name"] = HeaderEntryName(desired);
  entry["route"] = Json::array({DestinationFor(entry, desired.canary().iteration(), 100)});
  if (ListAt(entry, "match").empty()) entry["match"] = Json::array({Json::object()});
  for (Json& match : entry["match"]) match["headers"][parts.first] = {{"exact", parts.second}};
  return entry;
}

// Leaves an entry that somebody else made leading to the Service as a whole.
void RemoveSubsets(Json& entry) {
  Json destination = ListAt(entry, "route").front();
  if (!absl::StartsWith(TextAt(destination, "destination.subset"), kSubsetPrefix)) return;
  destination["destination"].erase("subset");
  destination.erase("weight");
  entry["route"] = Json::array({destination});
}

bool Serves(const DesiredState& desired, const Route& route, const Json& service) {
  const auto in_full = [&desired](const std::string& gateway) {
    const bool is_short = !absl::StrContains(gateway, '/') && gateway != kMeshGateway;
    return is_short ? absl::StrCat(desired.binding.namespace_(), "/", gateway) : gateway;
  };
  const auto is_host = [&](const Json& item) {
    const std::string host = TextAt(item, "");
    return IsMesh(route) ? desired.IsService(host) : absl::EqualsIgnoreCase(host, route.host());
  };
  const auto is_gateway = [&](const Json& item) {
    return in_full(TextAt(item, "")) == in_full(route.gateway());
  };
  const Entries& gateways = ListAt(service, "spec.gateways");
  return std::ranges::any_of(ListAt(service, "spec.hosts"), is_host) &&
         (gateways.empty() ? IsMesh(route) : std::ranges::any_of(gateways, is_gateway));
}

void NoteEntry(const Json& entry, Traffic& traffic) {
  const Entries& destinations = ListAt(entry, "route");
  int64_t sum = 0;
  for (const Json& destination : destinations) sum += NumberAt(destination, "weight");
  for (const Json& destination : destinations) {
    int64_t percent = sum > 0 ? 100 * NumberAt(destination, "weight") / sum : 0;
    if (destinations.size() == 1) percent = 100;
    traffic.weights[TextAt(destination, "destination.subset")] += static_cast<int>(percent);
  }
}

// What the header route matches that the entry after it does not.
std::string HeaderOf(const Json& header_entry, const Json& entry) {
  const auto headers_of = [](const Json& of) {
    return ListAt(of, "match").empty() ? Json() : At(ListAt(of, "match").front(), "headers");
  };
  const Json headers = headers_of(header_entry);
  const Json shared = headers_of(entry);
  for (const auto& header : headers.items()) {
    if (shared.contains(header.key()) && shared[header.key()] == header.value()) continue;
    return absl::StrCat(header.key(), "=", TextAt(header.value(), "exact"));
  }
  return "";
}

}  // namespace

Split WantedSplit(const DesiredState& desired) {
  if (desired.state() == v1::Workload::STATE_RATIFYING) return {100};
  if (desired.state() != v1::Workload::STATE_CANARY) return {};
  return {desired.spec.canary().weight(), desired.spec.canary().header()};
}

absl::StatusOr<Json> WithEntry(const DesiredState& desired, const Route& route, const Split& split,
                               int64_t service_port, const Json& live) {
  Json service = live;
  if (live.is_null()) {
    service = NewSerinObject(kube::Kind::kVirtualService, route.virtual_service(), desired);
  }
  if (!Serves(desired, route, service)) {
    // With others' routes in it, another host or gateway would expose those too.
    if (!IsManagedBySerin(service) || !WithoutEntry(desired, route, service).is_null()) {
      return Error(reasons::kClusterRefused, "there is a VirtualService ",
                   Quote(route.virtual_service()), " already, which is not for ",
                   IsMesh(route) ? "this Service in the mesh; rename it"
                                 : absl::StrCat(Quote(route.host()), " at ", Quote(route.gateway()),
                                                "; name another for this workload"));
    }
    service["spec"]["hosts"] = Json::array({IsMesh(route) ? desired.host() : route.host()});
    service["spec"]["gateways"] = Json::array({route.gateway()});
  }

  Entries entries = EntriesWithoutHeaderRoute(desired, service);
  if (!FindEntry(desired, route, entries)) {
    service["metadata"]["annotations"][MadeAnnotation(desired)] = "made";
  }
  ASSIGN_OR_RETURN(const size_t place, PlaceEntry(desired, route, service_port, entries));
  Json& entry = entries[place];
  Json destinations;
  if (split.weight < 100) {
    destinations.push_back(DestinationFor(entry, desired.stable().iteration(), 100 - split.weight));
  }
  if (split.weight > 0) {
    destinations.push_back(DestinationFor(entry, desired.canary().iteration(), split.weight));
  }
  entry["route"] = destinations;
  if (!split.header.empty()) {
    entries.insert(entries.begin() + static_cast<ptrdiff_t>(place),
                   HeaderEntry(desired, split.header, entry));
  }
  service["spec"]["http"] = entries;
  return service;
}

Json WithoutEntry(const DesiredState& desired, const Route& route, const Json& live) {
  if (live.is_null()) return live;
  Json service = live;
  Entries entries = EntriesWithoutHeaderRoute(desired, live);
  const bool has_other_kinds =
      !ListAt(live, "spec.tls").empty() || !ListAt(live, "spec.tcp").empty();
  const bool was_made =
      kube::LabelsAt(live, "metadata.annotations").contains(MadeAnnotation(desired));
  if (was_made) service["metadata"]["annotations"].erase(MadeAnnotation(desired));

  const std::optional<size_t> place = FindEntry(desired, route, entries);
  if (place && LeadsOnlyToService(desired, entries[*place])) {
    // Istio refuses a VirtualService without routes.
    if (was_made && (entries.size() > 1 || has_other_kinds || IsManagedBySerin(live))) {
      entries.erase(entries.begin() + static_cast<ptrdiff_t>(*place));
    } else {
      RemoveSubsets(entries[*place]);
    }
  }
  if (entries.empty() && !has_other_kinds && IsManagedBySerin(live)) return nullptr;
  if (entries != ListAt(live, "spec.http")) service["spec"]["http"] = entries;
  return service;
}

int Traffic::WeightOf(int64_t iteration) const {
  const auto found = weights.find(SubsetName(iteration));
  return found == weights.end() ? 0 : found->second;
}

Traffic TrafficIn(const DesiredState& desired, const Route& route, const Json& live) {
  Traffic traffic;
  const Entries& entries = ListAt(live, "spec.http");
  const size_t place = FindEntry(desired, route, entries).value_or(entries.size());
  const bool has_entry = place < entries.size() && LeadsOnlyToService(desired, entries[place]);
  for (size_t i = 0; i < entries.size(); ++i) {
    const bool is_header_route = TextAt(entries[i], "name") == HeaderEntryName(desired);
    if (is_header_route) traffic.header = HeaderOf(entries[i], has_entry ? entries[place] : Json());
    for (const Json& destination : ListAt(entries[i], "route")) {
      if (!desired.IsService(TextAt(destination, "destination.host"))) continue;
      const std::string subset = TextAt(destination, "destination.subset");
      if ((has_entry && i == place) || is_header_route) {
        traffic.subsets.insert(subset);
      } else {
        traffic.other_entries.emplace(subset, EntryTitle(route, entries, i));
      }
    }
  }
  if (!has_entry) return traffic;
  NoteEntry(entries[place], traffic);
  if (const size_t first = FirstToCover(entries, PathOf(route)); first < place) {
    traffic.shadowed_by = EntryTitle(route, entries, first);
  }
  return traffic;
}

}  // namespace serin::admin::workloads
