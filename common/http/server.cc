#include "common/http/server.h"

#include <sys/resource.h>

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <optional>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include "common/http/connection.h"

namespace serin::http {
namespace {

// Leaves descriptors for the database, the logs and the connections that are being refused.
size_t WithinFileLimit(size_t connections) {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return connections;
  return std::min<size_t>(connections, files.rlim_cur - (files.rlim_cur / 16));
}

class BeastServer final : public Server {
 public:
  // Throws if it cannot listen.
  BeastServer(const std::string& host, const std::string& port, ServerOptions options,
              Handler handler)
      : acceptor_(loop_->io, tcp::resolver(loop_->io).resolve(host, port).begin()->endpoint()),
        pause_(loop_->io),
        handler_(std::move(handler)) {
    options.max_connections = WithinFileLimit(options.max_connections);
    for (const std::string& path : options.metered_paths)
      loop_->meters.try_emplace(path, "http", "/" + path);
    loop_->options = std::move(options);
    loop_->handle = [this](Request request, const std::shared_ptr<Reply>& reply) {
      if (workers_) {
        asio::post(*workers_,
                   [this, request = std::move(request), reply] { handler_(request, reply); });
      } else {
        handler_(request, reply);
      }
    };
    if (loop_->options.worker_threads > 0) workers_.emplace(loop_->options.worker_threads);
    Accept();
    thread_ = std::thread([this] { loop_->io.run(); });
  }

  // Responses that were sent before this are written first, as far as their sockets take them.
  // NOLINTNEXTLINE(bugprone-exception-escape): a server that cannot stop should end the process.
  ~BeastServer() override {
    if (workers_) {
      workers_->stop();
      workers_->join();
    }
    asio::post(loop_->io, [this] {
      acceptor_.close();
      for (Connection* connection : loop_->connections) connection->Abort();
    });
    thread_.join();
  }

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
  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  const Handler handler_;
  std::optional<asio::thread_pool> workers_;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ServerOptions options, Handler handler) {
  const std::string address = options.address;
  const auto cannot_listen = [&address](absl::string_view why) {
    return absl::UnavailableError(absl::StrCat("cannot listen for HTTP on ", address, ": ", why));
  };
  const size_t colon = address.rfind(':');
  const std::string port = address.substr(colon + 1);
  if (uint32_t number = 0;
      colon == std::string::npos || !absl::SimpleAtoi(port, &number) || number > UINT16_MAX) {
    return cannot_listen("expected HOST:PORT");
  }
  const absl::string_view host = absl::string_view(address).substr(0, colon);
  try {
    return std::make_unique<BeastServer>(
        std::string(absl::StripSuffix(absl::StripPrefix(host, "["), "]")), port, std::move(options),
        std::move(handler));
  } catch (const boost::system::system_error& error) {
    return cannot_listen(error.code().message());
  }
}

}  // namespace serin::http
