#include "common/net/http/server.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <thread>

#include "common/base/macros.h"
#include "common/net/http/connection.h"
#include "common/net/server/listening_socket.h"
#include "common/net/server/thread_pool.h"

namespace serin::http {
namespace {

class BeastServer final : public Server {
 public:
  BeastServer(net::ListeningSocket listener, ServerOptions options, Handler handler)
      : acceptor_(loop_->io, listener.is_ipv6 ? tcp::v6() : tcp::v4(), listener.socket.release()),
        pause_(loop_->io),
        handler_(std::move(handler)) {
    for (const std::string& path : options.metered_paths)
      loop_->meters.try_emplace(path, "http", "/" + path);
    loop_->options = std::move(options);
    loop_->handle = [this](Request request, const std::shared_ptr<Reply>& reply) {
      if (loop_->workers) {
        loop_->workers->Post(
            [this, request = std::move(request), reply] { handler_(request, reply); });
      } else {
        handler_(request, reply);
      }
    };
    if (loop_->options.worker_threads > 0) loop_->workers.emplace(loop_->options.worker_threads);
    Accept();
    thread_ = std::thread([this] { loop_->io.run(); });
  }

  // Requests that have reached a worker are answered first, as far as their sockets take it.
  // NOLINTNEXTLINE(bugprone-exception-escape): a server that cannot stop should end the process.
  ~BeastServer() override {
    StopKeepingAlive();
    asio::post(loop_->io, [this] { acceptor_.close(); });
    if (loop_->workers) loop_->workers->Finish();
    asio::post(loop_->io, [this] {
      for (Connection* connection : loop_->connections) connection->Abort();
    });
    busy_.reset();
    thread_.join();
  }

  void StopKeepingAlive() override { loop_->keeps_alive = false; }

 private:
  void Accept() {
    acceptor_.async_accept(loop_->io.get_executor(), [this](error_code error, Socket socket) {
      if (!acceptor_.is_open()) return;
      if (error) {
        // Out of file descriptors, most likely: accepting again at once would spin.
        pause_.expires_after(std::chrono::milliseconds(100));
        pause_.async_wait([this](error_code /*error*/) { Accept(); });
        return;
      }
      std::make_shared<Connection>(std::move(socket), *loop_)->Start();
      Accept();
    });
  }

  const std::shared_ptr<Loop> loop_ = std::make_shared<Loop>();
  asio::executor_work_guard<asio::io_context::executor_type> busy_{loop_->io.get_executor()};
  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  const Handler handler_;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ServerOptions options, Handler handler) {
  ASSIGN_OR_RETURN(net::ListeningSocket listener, net::Listen("HTTP", options.address));
  return std::make_unique<BeastServer>(std::move(listener), std::move(options), std::move(handler));
}

}  // namespace serin::http
