#pragma once

#include <array>
#include <deque>
#include <set>
#include <string>
#include <vector>

#include "tests/faults/cable.h"
#include "tests/support/cluster.h"
#include "tests/support/small_disk.h"
#include "tests/support/status_matchers.h"

namespace serin::faults {

// Two replicas of each service for the environment dev, and PostgreSQL with a synchronous standby.
// Every connection but a portal's callers' runs through a cable. For the test's own thread, except
// that any may ask for an address.
class Site {
 public:
  struct Replica {
    stack::Server& server;
    // From it to both databases, and to it from its callers: gRPC, then a config replica's HTTP.
    std::vector<Cable*> to_databases;
    std::vector<Cable*> from_callers;
  };

  // Returns once everything is ready.
  Site();

  std::vector<Replica>& admins() { return admins_; }
  std::vector<Replica>& configs() { return configs_; }
  std::vector<Replica>& portals() { return portals_; }
  test::Cluster& primary() { return databases_.at(primary_); }

  const std::string& token() const { return token_; }
  std::vector<std::string> PortalAddresses() const;
  std::vector<std::string> ConfigAddresses() const;
  std::vector<std::string> ConfigUrls() const;
  const std::filesystem::path& directory() const { return directory_.path(); }

  // It has the caches of the first few clients.
  const test::SmallDisk& clients_disk() const { return clients_disk_; }
  // Where nothing answers.
  std::string DeadAddress() const { return dead_port_.address(); }

  // Ends every fault, and returns once all is ready and the standby has caught up.
  void Heal();
  // Kills the primary. It comes back as the standby, at the next Heal.
  void PromoteStandby();
  // As docs/operate/restoring.md describes them. Restore leaves the admin replicas to Heal.
  void BackUp();
  void Restore();
  // To a later schema than the config replicas know.
  void MigrateAhead();

  // As IP:PORT: what the services' flags name, and what they have connections to at this moment.
  const std::set<std::string>& configured_hosts() const { return configured_hosts_; }
  std::set<std::string> CalledHosts();

  // The end of every server's log.
  std::string Logs();

 private:
  stack::Server& Define(const std::string& program, const std::string& name);
  Cable* Lay(const std::string& target);
  // Returns the cables.
  std::vector<Cable*> ConnectToDatabases(stack::Server& server, const std::string& role);
  void AwaitStandby();

  files::TemporaryDirectory directory_;
  const test::SmallDisk clients_disk_;
  const stack::Port dead_port_ = test::Must(stack::Port::Reserve(0));
  std::string token_;
  std::array<test::Cluster, 2> databases_;
  size_t primary_ = 0;
  bool standby_is_lost_ = true;
  std::deque<stack::Port> ports_;
  std::deque<Cable> cables_;
  std::deque<stack::Server> services_;
  std::vector<Replica> admins_;
  std::vector<Replica> configs_;
  std::vector<Replica> portals_;
  std::set<std::string> configured_hosts_;
};

}  // namespace serin::faults
