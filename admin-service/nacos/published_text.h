#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/config/drafts/draft.h"
#include "admin-service/config/releases/publisher.h"
#include "common/model/api/methods.h"

namespace serin::admin {

// The current release of a locked namespace, as Nacos's clients get it. What replaces it does not
// come from the draft, whose edits stay there.
class PublishedText {
 public:
  static absl::StatusOr<PublishedText> Load(db::Transaction& tx, Namespace ns);

  const Namespace& ns() const { return ns_; }
  // Empty for a missing config.
  const std::string& text() const { return text_; }
  bool has_secrets() const;

  // What the namespace holds after an import of `content`. Unset if clients get that already. For a
  // writer who may not read secrets, writing one is always a change, so that it confirms no guess.
  absl::StatusOr<std::optional<Draft>> Parse(const Read& read, const std::string& content,
                                             bool may_read_secrets) const;

  // Releases `next` to all clients at once, or fails. `request` is the call that asks for it.
  absl::Status Replace(Write& write, const Publisher& publisher, Draft next,
                       const rpc::Message& request, std::string message);

 private:
  PublishedText() = default;

  Namespace ns_;
  Content released_;
  // The release, with its comments.
  Draft laid_out_;
  std::string text_;
};

}  // namespace serin::admin
