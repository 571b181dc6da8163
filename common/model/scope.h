#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/id.h"
#include "common/model/resource_name.h"

namespace serin {

// A part of the installation that a role is granted on, or that a call touches. An empty id means
// "every", so Scope{} is everything.
struct Scope {
  // Takes the name of an app, of its environment, of a cluster or of a namespace, in which any id
  // may be "*": "apps/*/envs/dev" is every app in dev.
  static absl::StatusOr<Scope> Parse(absl::string_view text);
  // A branch or a release falls within its namespace.
  static Scope Of(const ResourceName& name) { return {name.app, name.env, name.cluster, name.ns}; }

  // Whether all of `other` lies within this scope.
  bool Covers(const Scope& other) const;
  // What both scopes contain, if anything.
  std::optional<Scope> Intersect(const Scope& other) const;

  // The shortest text that Parse takes for it: "apps/shop/envs/dev", or "apps/*" for everything.
  std::string str() const;
  // The command line's form: "shop/dev", or "*" for everything.
  std::string target() const;

  bool operator==(const Scope&) const = default;

  Id app;
  Id env;
  Id cluster;
  Id ns;
};

}  // namespace serin
