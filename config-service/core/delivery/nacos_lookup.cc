#include "config-service/core/delivery/nacos_lookup.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/nacos/entries.h"
#include "common/model/nacos/text.h"
#include "common/model/resolution/withheld.h"
#include "config-service/core/delivery/requester.h"

namespace serin::config {
namespace {

// The namespace's key as it is spelled. Null if it has no release, nor has any branch.
const std::string* PublishedAs(const Directory& directory, const nacos::Target& target) {
  const ServedNamespace* served = directory.Find(target.key());
  if (served == nullptr) return nullptr;
  if (served->current.release != nullptr) return &served->current.release->spelled_key;
  return served->branches.empty() ? nullptr
                                  : &served->branches.front().current.release->spelled_key;
}

// Returns what the client is known by: an access key's id, a Nacos user's label, or nothing.
absl::StatusOr<std::string> AdmitToName(const State& state, const NacosRequester& requester,
                                        const nacos::ConfigName& name, const Client& client) {
  const v1::NacosUser* user = state.nacos.Proven(requester.user);
  if (user != nullptr && nacos::MayUseConfig(*user, nacos::Action::kRead, name,
                                             state.nacos.bindings.IsGroupBound(name.group))) {
    return nacos::LabelOfUser(user->user());
  }
  absl::StatusOr<std::string> key = AdmitClient(state, client, requester.proves);
  if (key.ok() || user == nullptr) return key;
  const bool would_cover = nacos::MayUseConfig(*user, nacos::Action::kRead, name, true);
  return Error(reasons::kAccessKeyNeeded, "Nacos user ", Quote(user->user()), " may not read ",
               name.Describe(),
               would_cover ? ", since a * covers only groups that are bound to an app" : "");
}

// Spring asks for many names that do not exist, and may fail to start on a refusal. Only strangers
// are kept from learning which those are.
bool MayKnowItIsMissing(const State& state, const NacosRequester& requester,
                        const nacos::ConfigName& name) {
  const v1::NacosUser* user = state.nacos.Proven(requester.user);
  return state.nacos.Anonymous() != nullptr ||
         (user != nullptr && nacos::MayUseConfig(*user, nacos::Action::kRead, name, true)) ||
         !Admit(state.access, requester.app, requester.proves).key_id.empty();
}

NacosText EncodeForNacos(const View& view) {
  std::string text = nacos::TextOf(view.layers().front().format, view.entries());
  std::string md5 = nacos::Md5Of(text);
  return {std::move(text), std::move(md5)};
}

}  // namespace

NacosLookup LookUpNacosName(const State& state, const NacosRequester& requester,
                            const nacos::ConfigName& spelled) {
  const auto name = nacos::ConfigName::From(spelled.tenant, spelled.group, spelled.data_id);
  if (!name.ok()) return {.refusal = name.status()};
  NacosLookup found{.topics = {{.ns = nacos::KeyOfConfig(*name)}}};

  const nacos::Bindings& bindings = state.nacos.bindings;
  std::optional<nacos::Bindings::Meaning> meaning = bindings.Resolve(*name);
  Client client = requester.client;
  client.is_isolated = true;
  client.app = meaning ? meaning->target.app : bindings.AppOf(name->group).value_or(Id());
  // Also while the rule leads to what is bound to another name, since that may end.
  const Id ns = meaning ? meaning->target.ns : nacos::NamespaceFor(name->data_id).value_or(Id());
  if (!ns.empty()) found.topics.push_back({ns.key(), client.app.key()});

  const std::string* stored = meaning ? PublishedAs(state.directory, meaning->target) : nullptr;
  if (stored != nullptr && !meaning->Reaches(*stored)) meaning.reset();
  const absl::StatusOr<std::string> key = AdmitToName(state, requester, *name, client);
  if (!key.ok()) {
    const bool is_missing = !meaning || stored == nullptr;
    if (!is_missing || !MayKnowItIsMissing(state, requester, *name)) found.refusal = key.status();
    return found;
  }
  if (!meaning) return found;

  client.cluster = meaning->target.cluster;
  const absl::StatusOr<Layers> layers = state.directory.Resolve(client, ns, !key->empty());
  found.refusal = layers.status();
  found.layers = layers.value_or(Layers());
  found.lacks_secrets =
      key->empty() &&
      FirstWithheld(LayersWithSecrets(state.directory, client, ns, false), found.layers) != nullptr;
  found.client = std::move(client);
  found.ns = ns;
  found.access_key = *key;
  return found;
}

std::shared_ptr<const NacosText> NacosText::Of(const View* view) {
  static const auto* const kMissing = new std::shared_ptr(std::make_shared<const NacosText>());
  return view == nullptr ? *kMissing : view->Encoded(EncodeForNacos);
}

}  // namespace serin::config
