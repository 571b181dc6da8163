#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "serin/v1/keys.pb.h"
#include "serin/v1/registry.pb.h"
#include "tests/e2e/registry/discovery_client.h"
#include "tests/support/stack_test.h"

namespace serin::test {

// The instance at 10.0.0.`host`:80, as the part of a request that names it and that announces it.
// Nothing ever connects to an instance.
inline std::string AddressOf(int host) {
  return absl::StrCat("address { ip: '10.0.0.", host, "' port: 80 } ");
}
inline std::string Announce(int host, const std::string& more = "") {
  return absl::StrCat("instance { ", AddressOf(host), more, " } ");
}

// One line for each instance, with only what is not the default: "10.0.0.7", "10.0.0.7 weight 5",
// or "10.0.0.7 unhealthy".
inline std::vector<std::string> Outline(const client::v1::InstanceList& list) {
  std::vector<std::string> lines;
  for (const client::v1::Instance& instance : list.instances()) {
    std::string& line = lines.emplace_back(instance.address().ip());
    if (instance.weight() != 1) absl::StrAppend(&line, " weight ", instance.weight());
    if (!instance.healthy()) line += " unhealthy";
  }
  return lines;
}

// EXPECT_THAT(Listed(), Lists("10.0.0.1", "10.0.0.2 weight 5"));
template <typename... Texts>
::testing::Matcher<const client::v1::InstanceList&> Lists(const Texts&... lines) {
  return ::testing::ResultOf("outline", Outline, ::testing::ElementsAre(lines...));
}

// A test at work on the service in dev that has its app's id, and so belongs to its app.
//
//   const auto held = Hold(Announce(1));
//   const auto subscriber = At(replica(1)).Subscribe();
//   Overlay(1, "set { weight: 5 }");
//   subscriber->WaitFor(Lists("10.0.0.1 weight 5"));
template <typename Base>
class RegistryTestOn : public Base {
 protected:
  using Base::Base;

  std::string ServiceName() const {
    return "envs/dev/tenants/public/groups/DEFAULT_GROUP/services/" + this->app();
  }
  std::string InstanceName(int host) const {
    return absl::StrCat(ServiceName(), "/instances/10.0.0.", host, ":80:DEFAULT");
  }

  DiscoveryClient At(const stack::Server& server, const std::string& access_key = "") const {
    return {server, this->app(), access_key};
  }

  // These return once the instance is registered. Register's lives by heartbeats unless `request`
  // says otherwise, and it returns the revision.
  std::unique_ptr<HoldCall> Hold(const std::string& request, size_t replica = 0) const {
    std::unique_ptr<HoldCall> call = At(this->replica(replica)).Hold(request);
    call->WaitFor();
    return call;
  }
  int64_t Register(const std::string& request, size_t replica = 0) const {
    return Must(At(this->replica(replica)).Register(request)).revision();
  }

  // What replicas 0 and 1 serve once they have every write so far. They must agree.
  client::v1::InstanceList Listed(const std::string& query = "") const {
    while (true) {
      const std::string fresh = absl::StrCat(query, " revision: ", RegistryRevision());
      client::v1::InstanceList list = Must(At(this->replica(0)).Query(fresh));
      const client::v1::InstanceList other = Must(At(this->replica(1)).Query(fresh));
      if (list.revision() != other.revision()) continue;
      EXPECT_EQ(list.DebugString(), other.DebugString()) << "the replicas disagree";
      return list;
    }
  }
  int64_t RegistryRevision() const {
    return std::stoll(this->Database().Value(R"sql(
      SELECT revision FROM revision_counters JOIN environments e ON e.id = environment_id
      WHERE e.name_key = 'dev' AND stream = 'registry')sql"));
  }

  // Returns the secret of a new access key of the app's, once replicas 0 and 1 enforce it.
  std::string EnforceKey() const {
    const auto key = this->template Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
        "parent: 'apps/$app/envs/dev' access_key { mode: MODE_ENFORCE }");
    for (const size_t index : {0, 1}) {
      WaitUntil("the replica has the key", [&] {
        return StatusOfReplica(this->replica(index)).revision >= this->LatestRevision();
      });
    }
    return Must(key).secret();
  }

  // The operator's side. An `edit` is an OverlayEdit, and `fields` are a Service's.
  absl::StatusOr<v1::Instance> GetInstance(int host) const {
    return this->template Call<v1::Instance, v1::GetInstanceRequest>(
        absl::StrCat("name: '", InstanceName(host), "'"));
  }
  absl::StatusOr<v1::Service> GetService() const {
    return this->template Call<v1::Service, v1::GetServiceRequest>(
        absl::StrCat("name: '", ServiceName(), "'"));
  }
  absl::StatusOr<v1::Instance> UpdateInstance(int host, const std::string& request) const {
    return this->template Call<v1::Instance, v1::UpdateInstanceRequest>(
        absl::StrCat("name: '", InstanceName(host), "' ", request));
  }
  absl::StatusOr<v1::Service> UpdateService(const std::string& fields,
                                            const std::string& request = "") const {
    return this->template Call<v1::Service, v1::UpdateServiceRequest>(
        absl::StrCat("service { name: '", ServiceName(), "' ", fields, " } ", request));
  }
  v1::Instance Overlay(int host, const std::string& edit) const {
    return Must(UpdateInstance(host, "edit { " + edit + " }"));
  }
};

using RegistryTest = RegistryTestOn<StackTest>;

// On a stack of its own, whose admin replicas have the shortest grace period and `flags`.
class PrivateRegistryTest : public RegistryTestOn<PrivateStackTest> {
 protected:
  explicit PrivateRegistryTest(size_t admin_replicas = 1, size_t dev_replicas = 2,
                               Arguments flags = {})
      : RegistryTestOn(admin_replicas, dev_replicas) {
    flags.emplace_back("--instance_grace=3s");
    for (size_t index = 0; index < admin_replicas; ++index) {
      Arguments& arguments = admin(index).command().arguments;
      arguments.insert(arguments.end(), flags.begin(), flags.end());
    }
  }
};

}  // namespace serin::test
