#pragma once

#include <string>
#include <vector>

#include "client/cli/framework/invocation.h"
#include "common/model/resource_name.h"
#include "serin/v1/access.pb.h"
#include "serin/v1/audit.pb.h"

namespace serin::cli {

// "ada/laptop" for "users/ada/tokens/laptop".
std::string TokenText(const std::string& name);

// Reports which tokens end when a token or a user is revoked, and which access that they granted
// remains, such as passwords and keys. It knows only what the caller may see, and a failed lookup
// never stops the revocation.
class RevocationReport {
 public:
  // Make it before the revocation. `root` is a token, or a user for all of theirs.
  RevocationReport(const Portal& portal, const ResourceName& root);

  // Such as ", and the descendants ada/ci, bob/ci". Empty if there are none.
  std::string DescendantsText() const;

  // Call it after the revocation.
  void WarnOfWhatRemains(Invocation& run);

 private:
  absl::Status FindTokens(const ResourceName& root);
  absl::Status FindLastingChanges();

  const Portal& portal_;
  // The tokens that end: first those that `root` names, then their descendants.
  std::vector<v1::Token> tokens_;
  size_t root_count_ = 0;
  bool ends_caller_ = false;
  std::vector<v1::AuditEvent> lasting_changes_;
  absl::Status lookup_status_;
};

}  // namespace serin::cli
