#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/net/rpc/channel.h"
#include "serin/v1/access.pb.h"
#include "serin/v1/branches.pb.h"
#include "serin/v1/catalog.pb.h"
#include "serin/v1/drafts.pb.h"
#include "serin/v1/releases.pb.h"
#include "tests/support/text_proto.h"
#include "tests/support/values.h"

namespace serin::test {

// The holder of a token, working on one app at the portal. Thread-safe.
//
// A `place` is a target without its app, whose missing parts are dev, default and application:
// "", "@gray", "prod", "dev/eu" or "dev/default/db.yaml@big". A full resource name also does.
//
// The verbs are for steps that should work: an error ends the test as a failure. Call and Try are
// for everything else:
//
//   EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns' etag: 'old'"),
//   FailsWith(reasons::kStaleEtag));
class Operator {
 public:
  // An empty `token` sends no authorization header.
  Operator(std::string portal_address, const std::string& token, std::string app);

  Operator As(const std::string& token) const { return {portal_address_, token, app_}; }
  Operator In(const std::string& app) const { return {portal_address_, token_, app}; }

  // The app's id.
  const std::string& app() const { return app_; }
  // The resource name of a namespace or branch.
  std::string Name(const std::string& place = "") const;

  // Text format, in which $app stands for app() and $ns for Name().
  template <typename Message>
  Message Request(const std::string& text) const {
    return Proto<Message>(Expand(text));
  }
  template <typename Response>
  absl::StatusOr<Response> Call(const rpc::Message& request) const {
    return portal_.Call<Response>(request);
  }
  template <typename Response, typename Message>
  absl::StatusOr<Response> Call(const std::string& text) const {
    return Call<Response>(Request<Message>(text));
  }
  absl::Status Try(const rpc::Message& request) const;
  template <typename Message>
  absl::Status Try(const std::string& text) const {
    return Try(Request<Message>(text));
  }

  // Creates an app whose id no other test has, and returns this operator at work on it.
  Operator NewApp() const;
  void CreateApp() const;
  void CreateCluster(const std::string& id, const std::string& environment = "dev") const;
  void CreateNamespace(const std::string& id) const;
  // A public namespace's id must be unique in the stack: begin it with app().
  void CreatePublicNamespace(const std::string& id) const;
  void CreateOverride(const std::string& place) const;

  v1::DraftUpdate Set(const Values& values, const std::string& place = "") const;
  v1::DraftUpdate Unset(const std::string& key, const std::string& place = "") const;
  v1::DraftUpdate Import(const std::string& text, const std::string& place = "") const;
  Values DraftValues(const std::string& place = "") const;

  v1::ReleaseOutcome Publish(const std::string& place = "") const;
  // Set, then Publish.
  v1::ReleaseOutcome Release(const Values& values, const std::string& place = "") const;
  v1::ReleaseOutcome Rollback(const std::string& place = "", int64_t to_release = 0) const;
  // Newest first.
  std::vector<v1::Release> History(const std::string& place = "") const;

  v1::Branch CreateBranch(const std::string& place = "@gray") const;
  // Each rule is in text format: SetRules({"labels: 'canary'", "percent: 10"}).
  v1::Branch SetRules(const std::vector<std::string>& rules,
                      const std::string& place = "@gray") const;
  // CreateBranch, SetRules, then Release.
  v1::ReleaseOutcome StartGray(const Values& values, const std::string& rule,
                               const std::string& place = "@gray") const;
  v1::ReleaseOutcome Promote(const std::string& place = "@gray") const;
  v1::Branch Abandon(const std::string& place = "@gray") const;

  // `client` is the rest of a ResolveRequest: Resolve("client_id: 'web-1' labels: 'canary'").
  v1::ResolveResponse Resolve(const std::string& client = "", const std::string& place = "") const;
  Values Resolved(const std::string& client = "", const std::string& place = "") const;

  // Both return a token's secret. An empty `scope` is the app, and $app and $ns are expanded.
  // A token of the caller's own, limited to the role.
  std::string NewToken(v1::Role role, const std::string& scope = "") const;
  // An unlimited token of a new user, who is granted the role.
  std::string NewUser(v1::Role role, const std::string& scope = "") const;

 private:
  std::string Expand(const std::string& text) const;
  std::string ScopeOrApp(const std::string& scope) const;

  std::string portal_address_;
  std::string token_;
  std::string app_;
  rpc::Channel portal_;
};

// `prefix`, a dash and random digits.
std::string UniqueId(const std::string& prefix);

}  // namespace serin::test
