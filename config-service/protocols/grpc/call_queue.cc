#include "config-service/protocols/grpc/call_queue.h"

namespace serin::config {

void ServeOnQueues(const std::vector<QueuedService*>& services, rpc::Server& server) {
  // More than most machines have cores, so that each has few streams.
  constexpr int kQueues = 16;
  constexpr int kAwaitedAtOnce = 16;
  for (QueuedService* service : services) server.AddService(service->service());
  server.AddQueues(kQueues, [services](grpc::ServerCompletionQueue& events) {
    CallQueue queue(events);
    for (QueuedService* service : services) {
      for (int i = 0; i < kAwaitedAtOnce; ++i) service->AwaitCalls(queue);
    }
    queue.Run();
  });
}

}  // namespace serin::config
