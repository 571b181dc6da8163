#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "client/stack/data_directory.h"
#include "client/stack/env_file.h"
#include "client/stack/port.h"
#include "client/stack/server.h"
#include "common/net/rpc/channel.h"

namespace serin::stack {

// Which servers a stack has, and on which loopback ports. Port 0 stands for any free one.
struct Layout {
  struct Ports {
    int http = 0;
    int grpc = 0;
  };
  struct Config {
    std::string environment;
    Ports ports;
  };

  int database_port = 0;
  // The portal spreads its calls over all of them.
  std::vector<Ports> admins = {Ports{0, 0}};
  Ports portal;
  // An environment's first replica gives it its address.
  std::vector<Config> configs;
  // The environments that start open to clients without an access key.
  std::vector<std::string> open_environments = {"dev"};
  // For the admin service. May be empty.
  std::filesystem::path kubeconfig;
  // Whether the data must survive a power cut.
  bool durable = false;
};

// A whole Serin on this machine: PostgreSQL, and the services that sit beside the running program.
// Destruction stops them, each before those that it depends on. Not thread-safe.
class Stack {
 public:
  // Locks `directory`, reserves the ports, and creates the database and secrets if they are
  // missing. Starts no server.
  static absl::StatusOr<std::unique_ptr<Stack>> Prepare(const std::filesystem::path& directory,
                                                        const Layout& layout);
  ~Stack();

  // Starts whatever is not running, and returns when all are ready.
  absl::Status Start();

  // Each comes after those that it depends on.
  std::deque<Server>& servers() { return servers_; }
  Server& postgres() { return servers_.front(); }
  Server& portal() { return *portal_; }
  // By their places in the layout.
  Server& admin(size_t index) { return *admins_.at(index); }
  Server& config(size_t index) { return *configs_.at(index); }

  const DataDirectory& directory() const { return directory_; }
  // The token of the administrator `admin`.
  const std::string& token() const { return token_.text; }
  // The administrator's first password.
  const Secret& password() const { return password_; }
  const std::string& database_url() const { return database_url_; }
  // The credentials that the admin service expects of the portal and of config replicas.
  const std::string& portal_credential() const { return portal_credential_.text; }
  const std::string& config_credential() const { return config_credential_.text; }

  rpc::Channel ConnectAsAdministrator() const;

  // What the env file exports.
  Variables variables() const;

 private:
  explicit Stack(DataDirectory directory) : directory_(std::move(directory)) {}

  absl::Status Define(const Layout& layout);
  absl::StatusOr<const Port*> Reserve(int port);
  absl::StatusOr<Server::Definition> DefineService(const std::string& program, std::string name,
                                                   Layout::Ports ports);

  DataDirectory directory_;
  Secret token_;
  Secret password_;
  Secret portal_credential_;
  Secret config_credential_;
  std::string database_url_;
  std::deque<Port> ports_;
  std::deque<Server> servers_;
  std::vector<Server*> admins_;
  Server* portal_ = nullptr;
  std::vector<Server*> configs_;
};

}  // namespace serin::stack
