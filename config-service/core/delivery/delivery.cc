#include "config-service/core/delivery/delivery.h"

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/resolution/withheld.h"
#include "common/model/resource_name.h"

namespace serin::config {
namespace {

absl::Status RefusalOfWithheld(const Layer& layer, const Client& client, bool has_access_key) {
  ASSIGN_OR_RETURN(const ResourceName release, ResourceName::Parse(layer.current.release->name));
  const std::string target = release.Namespace().target();
  const std::string share =
      absl::StrCat("`serin secret share ", target, " ", client.app.str(), "`");
  if (has_access_key) {
    return Error(reasons::kPermissionDenied, target, " has secrets that are not shared with app ",
                 Quote(client.app.str()), "; run ", share);
  }
  return Error(reasons::kAccessKeyNeeded, target, " has secrets, so it takes ",
               layer.is_public ? share + " and " : "", "a valid access key of app ",
               Quote(client.app.str()));
}

}  // namespace

absl::Status Delivery::ReadAs(
    const Requester& requester,
    absl::FunctionRef<absl::Status(const State&, const std::string& access_key)> reader) const {
  return replica_.Read([&](const State& state) {
    const absl::StatusOr<std::string> key = AdmitClient(state, requester.client, requester.proves);
    if (key.ok()) return reader(state, *key);
    return requester.refusal_prefix ? Prefixed(requester.refusal_prefix, key.status())
                                    : key.status();
  });
}

void Delivery::Fetch(FetchRequest request, int64_t seen, Done<FetchResult> done) {
  gate_.Await(seen,
              [this, request = std::move(request), done = std::move(done)](
                  const absl::Status& fresh) { done(fresh.ok() ? FetchNow(request) : fresh); });
}

absl::StatusOr<FetchResult> Delivery::FetchNow(const FetchRequest& request) {
  const Client& client = request.requester.client;
  FetchResult result;
  Layers layers;
  std::string access_key;
  RETURN_IF_ERROR(
      ReadAs(request.requester, [&](const State& state, const std::string& key) -> absl::Status {
        ASSIGN_OR_RETURN(layers, state.directory.Resolve(client, request.ns, !key.empty()));
        access_key = key;
        result.revision = state.revision;
        if (request.will_poll) result.poll_revision = PollRevision(state, client, request.ns);
        return absl::OkStatus();
      }));

  result.view = views_.Get(layers);
  if (result.view == nullptr) {
    const ResourceName name{client.app, environment(), client.cluster, request.ns};
    return Error(reasons::kNotPublished, "nothing has been published for ", name.target());
  }
  if (request.requester.tracked) {
    tracker_.Fetched({client, request.requester.protocol, access_key, request.ns, result.view->id(),
                      layers, result.revision, request.will_poll, request.sender, request.is_cold});
  }
  return result;
}

void Delivery::FetchMany(FetchManyRequest request, int64_t seen, Done<ViewsById> done) {
  gate_.Await(seen,
              [this, request = std::move(request), done = std::move(done)](
                  const absl::Status& fresh) { done(fresh.ok() ? FetchManyNow(request) : fresh); });
}

absl::StatusOr<ViewsById> Delivery::FetchManyNow(const FetchManyRequest& request) {
  const Client& client = request.requester.client;
  absl::flat_hash_map<Id, Layers> served;
  std::string access_key;
  int64_t revision = 0;
  RETURN_IF_ERROR(
      ReadAs(request.requester, [&](const State& state, const std::string& key) -> absl::Status {
        for (const Id& ns : request.namespaces) {
          const Layers whole = LayersWithSecrets(state.directory, client, ns, !key.empty());
          if (whole.empty()) continue;
          const bool is_trusted =
              !whole.back().is_public ||
              std::ranges::count(request.trusted_apps, *state.directory.PublicOwner(ns.key())) > 0;
          if (!is_trusted) continue;
          ASSIGN_OR_RETURN(served[ns], state.directory.Resolve(client, ns, !key.empty()));
          // The client merges namespaces, so a lower one's value would pass for the secret.
          if (const Layer* withheld = FirstWithheld(whole, served[ns]))
            return RefusalOfWithheld(*withheld, client, !key.empty());
        }
        access_key = key;
        revision = state.revision;
        return absl::OkStatus();
      }));

  ViewsById views;
  for (const auto& [ns, layers] : served) views[ns] = views_.Get(layers);
  if (request.check) RETURN_IF_ERROR(request.check(views));
  if (!request.requester.tracked) return views;
  for (const auto& [ns, layers] : served) {
    tracker_.Fetched(
        {client, request.requester.protocol, access_key, ns, views[ns]->id(), layers, revision});
  }
  return views;
}

void Delivery::Watch(WatchRequest request, int64_t seen, Done<Subscription> done) {
  gate_.Await(seen, [this, request = std::move(request),
                     done = std::move(done)](const absl::Status& fresh) mutable {
    done(fresh.ok() ? absl::StatusOr<Subscription>(Subscription(*this, std::move(request)))
                    : fresh);
  });
}

void Delivery::Poll(Requester requester, std::vector<Cursor> cursors, Done<LongPoll> done) {
  int64_t seen = kNothingSeen;
  for (const Cursor& cursor : cursors) seen = std::max(seen, cursor.revision);
  gate_.Await(seen, [poll = LongPoll(*this, std::move(requester), std::move(cursors)),
                     done = std::move(done)](const absl::Status& fresh) mutable {
    done(fresh.ok() ? absl::StatusOr<LongPoll>(std::move(poll)) : fresh);
  });
}

absl::StatusOr<std::shared_ptr<const View>> Delivery::FetchByNacosName(
    const NacosRequester& requester, const nacos::ConfigName& name) {
  if (!is_loaded()) return FreshnessGate::NotLoaded();
  const NacosLookup found = LookUp(requester, name);
  RETURN_IF_ERROR(found.refusal);
  if (requester.tracked) TrackFetch(found, /*will_poll=*/true);
  return found.view;
}

NacosLookup Delivery::LookUp(const NacosRequester& requester, const nacos::ConfigName& name) {
  NacosLookup found = replica_.Read([&](const State& state) {
    NacosLookup now = LookUpNacosName(state, requester, name);
    now.revision = state.revision;
    return now;
  });
  found.view = views_.Get(found.layers);
  // The client would take it for a missing config, and erase its copy.
  if (found.refusal.ok() && found.lacks_secrets && NacosText::Of(found.view.get())->text.empty()) {
    found.view = nullptr;
    found.refusal = Error(reasons::kAccessKeyNeeded, name.Describe(),
                          " is secret, so it takes an access key or a Nacos user");
  }
  return found;
}

void Delivery::TrackFetch(const NacosLookup& found, bool will_poll) {
  if (!found.client || found.view == nullptr) return;
  tracker_.Fetched({*found.client, v1::Client::PROTOCOL_NACOS, found.access_key, found.ns,
                    found.view->id(), found.layers, found.revision, will_poll});
}

void Delivery::AwaitRevision(int64_t revision, FreshnessGate::Done done) {
  gate_.Await(revision, std::move(done));
}

void Delivery::OnChange(const Topics& changed) {
  for (Hub* hub : {&streams_, &polls_}) {
    if (!replica_.revision()) hub->DismissAll();
    hub->Wake(changed);
  }
}

net::SlowReaders::Reading Delivery::Sending(const std::shared_ptr<const View>& view,
                                            net::SlowReaders::Disconnect disconnect) const {
  if (view == nullptr || view->bytes() <= net::SlowReaders::kSmallBytes) return nullptr;
  const auto is_current = [this, view] {
    return replica_.Read([&view](const State& state) {
      return std::ranges::all_of(view->layers(), [&state](const Layer& layer) {
        return state.directory.IsCurrent(*layer.current.release);
      });
    });
  };
  return slow_readers_.Add({view.get(), view->bytes(), is_current}, std::move(disconnect));
}

}  // namespace serin::config
