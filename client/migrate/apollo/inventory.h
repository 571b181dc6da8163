#pragma once

#include <map>
#include <string>
#include <vector>

#include "client/migrate/apollo/source.h"

namespace serin::cli {

// Apollo's apps and their namespaces' definitions, which are the same in every environment.
class Inventory {
 public:
  // Returns the app, for the caller to fill in its details.
  v1::App& AddApp(const Id& app);
  void AddDefinition(const Id& app, const Id& ns, bool is_public, const std::string& comment);

  std::vector<Id> apps() const;

  // Puts the app and its definitions into `batcher`.
  absl::Status Begin(const Id& app, const Selection& selection, ImportBatcher& batcher) const;

  // The draft of a namespace or branch. If it overrides a public namespace, first adds that one's
  // app and definition to `batcher`.
  v1::Draft DraftOf(const ResourceName& name, std::vector<v1::Item> items,
                    ImportBatcher& batcher) const;

 private:
  struct Listing {
    Id id;
    v1::App app;
    std::map<std::string, v1::NamespaceDefinition> definitions;
  };

  // By lower-case app id, and by lower-case namespace id.
  std::map<std::string, Listing> listings_;
  std::map<std::string, std::string> public_owners_;
};

// An item as both the export and the database have it.
v1::Item ApolloItem(std::string key, std::string value, std::string comment, int64_t type);

}  // namespace serin::cli
