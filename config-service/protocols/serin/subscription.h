#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "grpcpp/support/byte_buffer.h"

#include "config-service/core/delivery/delivery.h"
#include "config-service/protocols/serin/grpc_client.h"
#include "serin/client/v1/config.pb.h"

namespace serin::config {

// What one stream watches, and what it was last sent. There is no queue: the next response is
// always the step from there to the latest state. Not thread-safe.
class Subscription {
 public:
  static absl::StatusOr<Subscription> From(const client::v1::Subscribe& request,
                                           const Origin& origin);

  // Carries over what was sent under the subscription that this one replaces.
  void Succeed(const Subscription& earlier);

  std::vector<Topic> Interests() const;

  // The response to send now, if any. It is then taken to have been sent. Fails once the client may
  // no longer read.
  absl::StatusOr<std::optional<grpc::ByteBuffer>> NextResponse(Delivery& delivery);

  // The views that it was last sent. Null for a namespace that has none.
  std::vector<std::shared_ptr<const View>> Sent() const;

  // Counts a report, unless it is about any view but the last one sent, or repeats the last report.
  absl::Status Take(const client::v1::Report& report, Delivery& delivery);
  absl::Status Take(const client::v1::Trouble& trouble);

  // Whether Describe would say something new since this was last asked. Never for an observer.
  bool TakeNews() { return std::exchange(has_news_, false) && !observer_; }
  void Describe(internal::v1::ClientSession& session) const;

 private:
  struct Watched {
    // Notes that `view`, made of `layers`, is being sent. Returns the view that the client holds,
    // if that is known.
    std::shared_ptr<const View> MoveTo(const std::shared_ptr<const View>& view,
                                       const Layers& layers, ViewCache& views);

    // As the client spelled it.
    std::string name;
    Id ns;
    // What the client said it holds. Used until the subscription has been answered.
    std::string claimed_view_id;
    std::shared_ptr<const View> sent;
    // Of `sent`.
    v1::Client::State state = v1::Client::STATE_DELIVERED;
    std::string reason;
    // Whether `sent` came because of a release, and not of a rule or of subscribing.
    bool is_new_release = false;
  };

  struct Resolution {
    int64_t revision = 0;
    std::string access_key;
    // For each of `watched_`.
    absl::InlinedVector<Layers, 2> layers;
  };

  // What the client is to be served now. A refusal for secrets is told to the tracker.
  absl::StatusOr<Resolution> Resolve(Delivery& delivery) const;
  internal::v1::ClientSession DescribeRefusal(const State& state,
                                              const absl::Status& refusal) const;
  // Null unless that view is the last one sent for the namespace.
  absl::StatusOr<Watched*> FindReported(const std::string& name, const std::string& view_id);
  void MaskReasonsAgain();
  std::string WithoutSecrets(const Watched& rejected, const std::string& reason) const;

  Client client_;
  Origin origin_;
  // The id of the key that admits it.
  std::string access_key_;
  bool observer_ = false;
  bool will_report_ = false;
  bool has_news_ = false;
  // When NextResponse was last called. Every release of what is watched leads to a call.
  absl::Time last_look_ = absl::InfiniteFuture();
  std::vector<Watched> watched_;
};

}  // namespace serin::config
