#pragma once

#include <map>
#include <string>
#include <vector>

#include "client/migrate/apollo/source.h"
#include "client/migrate/mysql.h"

namespace serin::cli {

// The users, the consumers and the roles in Apollo's portal database. A consumer becomes the user
// `consumer.{its app id}`.
class ApolloAccounts {
 public:
  static absl::StatusOr<ApolloAccounts> Load(const MySql& portal);

  // Adds what belongs to no app: every user, the tokens, and the administrators.
  void AddCommon(ImportBatcher& batcher) const;
  void RevokeGrantsOn(const Id& app, const Selection& selection, ImportBatcher& batcher) const;
  void AddGrantsOn(const Id& app, const Selection& selection, ImportBatcher& batcher) const;

 private:
  struct RoleAssignment {
    Id user;
    // Apollo's name of the role, split at each `+`.
    std::vector<std::string> role;
    bool is_live = false;
  };

  absl::Status LoadUsers(const MySql& portal);
  absl::Status LoadTokens(const MySql& portal);
  absl::Status LoadRoles(const MySql& portal);
  // Empty, with a warning, if Serin cannot have such a name.
  Id UserCalled(const std::string& name);

  // By lower-case user id, and by lower-case app id.
  std::map<std::string, v1::User> users_;
  std::map<std::string, std::vector<RoleAssignment>> assignments_by_app_;
  std::vector<v1::ImportedToken> tokens_;
  std::vector<Id> administrators_;
  std::set<std::string> warnings_;
};

}  // namespace serin::cli
