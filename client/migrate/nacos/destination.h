#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/cli/framework/portal.h"
#include "common/model/nacos/bindings.h"
#include "serin/v1/catalog.pb.h"

namespace serin::cli {

// What Serin has already, as far as it bears on a migration from Nacos into one environment. Sets
// hold ids in lower case.
class Destination {
 public:
  struct AppContents {
    // Both as nacos::Target::key.
    std::set<std::string> namespaces;
    std::set<std::string> released;
    // Those that no config of Nacos's is bound to.
    std::vector<v1::Namespace> unbound;
  };

  static absl::StatusOr<Destination> Load(const Portal& portal, const Id& env);

  const nacos::Bindings& bindings() const { return bindings_; }
  const std::map<nacos::ConfigName, nacos::Target>& bound_configs() const { return bound_configs_; }

  bool HasApp(const Id& app) const { return apps_.contains(app.key()); }
  bool IsOpen(const Id& app) const { return open_apps_.contains(app.key()); }
  const std::set<std::string>& open_apps() const { return open_apps_; }
  // Apps are the same in every environment, so a migration into another may have made it.
  bool IsGroupsAppElsewhere(const Id& app) const;
  bool IsPublicName(const Id& ns) const { return public_names_.contains(ns.key()); }
  // Empty for an app that does not exist.
  absl::StatusOr<const AppContents*> ContentsOf(const Id& app);
  // The first kind of thing that the app has here beside Nacos's configs, such as "releases" or
  // "access keys". Empty if it has nothing.
  absl::StatusOr<std::string> OwnThingsOf(const Id& app);

 private:
  Destination(const Portal& portal, Id env) : portal_(&portal), env_(std::move(env)) {}

  absl::Status LoadBindings();
  absl::StatusOr<std::string> FindOwnThings(const Id& app);
  absl::StatusOr<bool> HasServices(const Id& app);

  const Portal* portal_;
  Id env_;
  nacos::Bindings bindings_;
  std::vector<nacos::Bindings> bindings_elsewhere_;
  std::map<nacos::ConfigName, nacos::Target> bound_configs_;
  std::set<std::string> apps_;
  std::set<std::string> open_apps_;
  std::set<std::string> public_names_;
  std::map<std::string, AppContents> contents_;
  std::map<std::string, std::string> own_things_;
  std::optional<std::set<std::string>> apps_with_services_;
};

}  // namespace serin::cli
