#include "config-service/protocols/serin/grpc_client.h"

#include <functional>
#include <utility>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::config {

absl::StatusOr<Requester> RequesterOf(const client::v1::Client& described, Origin origin,
                                      const Id& served) {
  RETURN_IF_ERROR(CheckEnvironment(described.environment(), served));
  ASSIGN_OR_RETURN(
      Client client,
      Client::From({.app = described.app(),
                    .cluster = described.cluster(),
                    .data_center = described.data_center(),
                    .id = described.id(),
                    .ip = described.ip(),
                    .labels = {described.labels().begin(), described.labels().end()}}));
  if (!client.ip && !described.observer()) client.ip = origin.address;
  return Requester{.client = std::move(client),
                   .proves = std::bind_front(&Origin::Proves, std::move(origin)),
                   .tracked = !described.observer()};
}

absl::Status CheckEnvironment(const std::string& expected, const Id& served) {
  if (expected.empty() || Id(expected) == served) return absl::OkStatus();
  return Error(reasons::kInvalidField, "this config service serves environment ",
               Quote(served.str()), ", not ", Quote(expected),
               "; `serin env list` shows each one's address");
}

absl::StatusOr<Id> NamespaceAskedFor(const std::string& name) {
  RETURN_IF_ERROR(limits::CheckLength("a namespace's name", name, limits::kTermBytes));
  return name.empty() ? DefaultNamespace() : Id::Parse(IdKind::kNamespace, name);
}

}  // namespace serin::config
