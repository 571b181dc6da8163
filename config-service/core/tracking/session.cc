#include "config-service/core/tracking/session.h"

#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::config {

void DescribeClient(const Client& client, v1::Client::Protocol protocol,
                    const std::string& access_key, internal::v1::ClientSession& session) {
  v1::Client& who = *session.mutable_client();
  who.set_app(client.app.str());
  who.set_cluster(client.cluster.str());
  who.set_data_center(client.data_center.str());
  if (client.ip) who.set_ip(client.ip->str());
  // Over HTTP these can be any bytes, and one that is not UTF-8 would spoil the whole batch.
  who.set_id(Shorten(client.id, limits::kTermBytes));
  for (const std::string& label : client.labels) who.add_labels(Shorten(label, limits::kTermBytes));
  who.set_protocol(protocol);
  who.set_access_key(access_key);
}

internal::v1::ClientSession::Namespace& DescribeNamespace(const Id& ns, const std::string& view_id,
                                                          const Layers& layers,
                                                          internal::v1::ClientSession& session) {
  internal::v1::ClientSession::Namespace& described = *session.add_namespaces();
  described.set_key(ns.key());
  described.set_view_id(view_id);
  for (const Layer& layer : layers) described.add_releases(layer.current.release->name);
  if (!layers.empty()) described.set_state(v1::Client::STATE_DELIVERED);
  return described;
}

}  // namespace serin::config
