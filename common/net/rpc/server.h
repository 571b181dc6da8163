#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/model/api/methods.h"
#include "common/model/limits.h"
#include "common/net/server/in_flight.h"
#include "common/net/server/slow_readers.h"
#include "common/net/tls/authorities.h"

namespace grpc {
class Server;
class ServerCompletionQueue;
class ServerCredentials;
class Service;
}  // namespace grpc

namespace serin::net {
class Acceptor;
}  // namespace serin::net
namespace serin::tls {
class Certificates;
}  // namespace serin::tls

namespace serin::rpc {

// Where and how a Server listens.
struct Port {
  // HOST:PORT, with an IPv6 address in brackets.
  std::string address;
  size_t max_connections = 100'000;
  // For TLS. They must outlive the server.
  const tls::Certificates* certificates = nullptr;
  // If set, only clients with a certificate from one of these CAs are answered.
  const tls::Authorities* client_authorities = nullptr;
};

// A unary call whose headers have arrived. Its request is not read until it is asked for, once, so
// a caller who is turned away costs no memory.
class IncomingCall {
 public:
  virtual ~IncomingCall() = default;

  virtual const Method& method() const = 0;
  virtual absl::Time deadline() const = 0;
  // The value of a header, or empty.
  virtual std::string Header(absl::string_view name) const = 0;

  struct Expectation {
    bool may_be_large = false;
    bool is_urgent = false;
  };

  // Reads the request at once. Only for a caller who is trusted to keep its own requests few.
  virtual absl::StatusOr<std::string> Receive() = 0;
  // Reads the request once `in_flight` has budget for it, which the call then keeps. gRPC does not
  // tell a request's size until it is read, so unless the caller has declared it, one that
  // `may_be_large` counts as the largest allowed.
  virtual absl::StatusOr<std::string> ReceiveWithinBudget(net::InFlight& in_flight,
                                                          const std::string& user,
                                                          Expectation expectation) = 0;
};

// Returns the serialized reply. Runs on a thread of its own, so it may block.
using UnaryHandler = std::function<absl::StatusOr<std::string>(IncomingCall&)>;

// A gRPC server with Serin's limits and the standard health service.
class Server {
 public:
  explicit Server(size_t max_request_bytes = limits::kMessageBytes);
  ~Server();

  // Call the Add methods before Start. `service` must outlive the server.
  void AddService(grpc::Service& service);
  // `slow_readers` must outlive the server.
  void AddMethods(const std::vector<const Method*>& methods, const UnaryHandler& handler,
                  net::SlowReaders& slow_readers);
  // For asynchronous methods. `serve` is run for each queue, on a thread of its own. It must
  // return once the server has stopped and the queue has nothing more to give.
  void AddQueues(int count, std::function<void(grpc::ServerCompletionQueue&)> serve);

  // Fails if another process has the port. Health is NOT_SERVING until SetServing, but that
  // of the service `liveness` is always SERVING.
  absl::Status Start(const Port& port);
  void SetServing(bool serving);
  // Sends new calls elsewhere, runs `drain` if there is one, and cancels the calls that are still
  // running `grace` after that.
  void Stop(absl::Duration grace, const std::function<void()>& drain = nullptr);

 private:
  size_t max_request_bytes_;
  std::vector<std::unique_ptr<grpc::Service>> owned_services_;
  std::vector<grpc::Service*> services_;
  int queue_count_ = 0;
  std::function<void(grpc::ServerCompletionQueue&)> serve_queue_;
  std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> queues_;
  std::vector<std::thread> queue_threads_;
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<net::Acceptor> acceptor_;
};

}  // namespace serin::rpc
