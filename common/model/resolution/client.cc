#include "common/model/resolution/client.h"

#include <utility>

#include "common/base/macros.h"
#include "common/model/limits.h"

namespace serin {
namespace {

absl::Status ParseIfGiven(IdKind kind, absl::string_view text, Id& id) {
  if (text.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(id, Id::Parse(kind, text));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Client> Client::From(ClientClaims claims) {
  RETURN_IF_ERROR(limits::CheckLength("the client id", claims.id, limits::kTermBytes));
  RETURN_IF_ERROR(limits::CheckCount("labels", claims.labels.size(), limits::kLabelsPerClient));
  for (const std::string& label : claims.labels) {
    RETURN_IF_ERROR(limits::CheckLength("a label", label, limits::kTermBytes));
  }
  Client client{.id = std::string(claims.id), .labels = std::move(claims.labels)};
  RETURN_IF_ERROR(ParseIfGiven(IdKind::kApp, claims.app, client.app));
  RETURN_IF_ERROR(ParseIfGiven(IdKind::kCluster, claims.cluster, client.cluster));
  RETURN_IF_ERROR(ParseIfGiven(IdKind::kCluster, claims.data_center, client.data_center));
  if (!claims.ip.empty()) {
    ASSIGN_OR_RETURN(client.ip, IpAddress::Parse(claims.ip));
  }
  return client;
}

}  // namespace serin
