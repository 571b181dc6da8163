#pragma once

#include <string>

#include "common/model/resolution/directory.h"
#include "serin/internal/v1/config.pb.h"

namespace serin::config {

// A client whose state the admin service should know. It is asked when a batch is made, so many
// changes cost one report.
class Session {
 public:
  virtual ~Session() = default;
  // Called on the reporter's thread.
  virtual void Describe(internal::v1::ClientSession& session) const = 0;
};

void DescribeClient(const Client& client, v1::Client::Protocol protocol,
                    const std::string& access_key, internal::v1::ClientSession& session);

// Adds `ns` as delivered, or as not sent if there are no layers.
internal::v1::ClientSession::Namespace& DescribeNamespace(const Id& ns, const std::string& view_id,
                                                          const Layers& layers,
                                                          internal::v1::ClientSession& session);

}  // namespace serin::config
