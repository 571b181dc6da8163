#include "client/migrate/apollo/inventory.h"

#include "absl/strings/str_cat.h"

#include "common/apollo/items.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"

namespace serin::cli {

v1::App& Inventory::AddApp(const Id& app) {
  Listing& listing = listings_[app.key()];
  if (listing.id.empty()) {
    listing.id = app;
    listing.app.set_name(ResourceName{.app = app}.str());
  }
  return listing.app;
}

void Inventory::AddDefinition(const Id& app, const Id& ns, bool is_public,
                              const std::string& comment) {
  AddApp(app);
  v1::NamespaceDefinition& definition = listings_[app.key()].definitions[ns.key()];
  definition.set_name(ResourceName{.app = app, .ns = ns}.str());
  definition.set_is_public(is_public);
  definition.set_description(comment);
  if (is_public) public_owners_[ns.key()] = app.key();
}

std::vector<Id> Inventory::apps() const {
  return ToVector(listings_, [](const auto& listed) { return listed.second.id; });
}

absl::Status Inventory::Begin(const Id& app, const Selection& selection,
                              ImportBatcher& batcher) const {
  const Listing& listing = listings_.at(app.key());
  *batcher.request().add_apps() = listing.app;
  for (const auto& [ns, definition] : listing.definitions) {
    if (selection.Skips(app, Id(ns))) continue;
    // A dry run tries each app alone, so the server would not find this clash.
    if (const auto owner = public_owners_.find(ns); owner != public_owners_.end()) {
      const Id other(owner->second);
      if (other != app && !selection.Skips(other) && !selection.Skips(other, Id(ns))) {
        return Error(reasons::kAlreadyExists, "it defines ", ns,
                     ", which is also a public namespace of ", other.str());
      }
    }
    *batcher.request().add_definitions() = definition;
  }
  return absl::OkStatus();
}

v1::Draft Inventory::DraftOf(const ResourceName& name, std::vector<v1::Item> items,
                             ImportBatcher& batcher) const {
  const auto owner = public_owners_.find(name.ns.key());
  if (owner != public_owners_.end() &&
      !listings_.at(name.app.key()).definitions.contains(name.ns.key())) {
    const Listing& listing = listings_.at(owner->second);
    *batcher.request().add_apps() = listing.app;
    *batcher.request().add_definitions() = listing.definitions.at(name.ns.key());
  }
  apollo::FoldedItems folded = apollo::Fold(std::move(items), FormatOf(name.ns.str()));
  if (!folded.repeated_keys.empty()) {
    batcher.Warn(absl::StrCat(name.target(), " has ", QuoteSome(folded.repeated_keys),
                              " more than once; the last value counts"));
  }
  folded.draft.set_name(name.str());
  return std::move(folded.draft);
}

v1::Item ApolloItem(std::string key, std::string value, std::string comment, int64_t type) {
  v1::Item item;
  item.set_key(std::move(key));
  item.set_value(std::move(value));
  item.set_comment(std::move(comment));
  if (type > 0 && type <= v1::ValueType_MAX) item.set_type(static_cast<v1::ValueType>(type));
  return item;
}

}  // namespace serin::cli
