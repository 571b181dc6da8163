#include "common/model/registry/names.h"

#include <string>
#include <utility>
#include <vector>

#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using registry::InstanceAddress;

TEST(InstanceAddressTest, WhatIsTypedGivesAnIdThatReadsBack) {
  for (const auto& [typed, id] : std::vector<std::pair<std::string, std::string>>{
           {"10.0.0.7:8080", "10.0.0.7:8080:DEFAULT"},
           {" 10.0.0.7:0:eu\n", "10.0.0.7:0:eu"},
           {"Web_1.local:80", "Web_1.local:80:DEFAULT"},
           {"[FD00:0:0:0:0:0:0:07]:80", "FD00:0:0:0:0:0:0:07:80:DEFAULT"},
           {"[fe80::7%eth0]:80:eu", "fe80::7%eth0:80:eu"},
           {"[fd00::]:65535", "fd00:::65535:DEFAULT"}}) {
    EXPECT_EQ(Must(InstanceAddress::ParseTyped(typed)).id().str(), id);
    EXPECT_EQ(Must(InstanceAddress::Parse(id)).id().str(), id);
  }
}

TEST(InstanceAddressTest, AHostKeepsItsSpellingInANameAndLosesItInAKey) {
  const ResourceName service = Must(registry::ServiceName(Id("dev"), "t", "g", "s"));
  const std::string longest(253, 'a');
  const std::string cluster(64, 'c');
  for (const auto& [host, key] : std::vector<std::pair<std::string, std::string>>{
           {"::ffff:10.0.0.7", "10.0.0.7"},
           {"[FD00:0:0:0:0:0:0:07]", "fd00::7"},
           {"fd00:0:0:0:0:0:0:7%eth0.100", "fd00::7"},
           {"[fe80::7%2]", "fe80::7"},
           {"DESKTOP-4F_x", "desktop-4f_x"},
           {"10-0-0-7.shop.pod.cluster.local.", "10-0-0-7.shop.pod.cluster.local."},
           {"123456789012", "123456789012"},
           {longest + ".", longest + "."}}) {
    const std::string sent = Must(InstanceAddress::From(host, 65535, cluster)).In(service).str();
    const ResourceName name = Must(registry::ParseInstanceName(sent));
    EXPECT_EQ(Must(InstanceAddress::Parse(name.instance.str())).ip, host);
    EXPECT_EQ(registry::InstanceKey(name), absl::StrCat("t/g/s/", key, ":65535:", cluster));
  }
}

TEST(InstanceAddressTest, WhatIsNeitherAnAddressNorAHostNameIsRefused) {
  for (const std::string& host : std::vector<std::string>{
           "", ".", "0", "10.0.0", "10.0.0.256", "10.0.0.7:80", "10.0.0.7%eth0", "[ ::1]", "[::1",
           "fe80::7%", "fe80::7%a/b", "[web]", "a..b", "-web", "a b", "a/b", "u@web",
           std::string(254, 'a')}) {
    EXPECT_THAT(InstanceAddress::From(host, 80, ""), FailsWith(reasons::kInvalidField, "host name"))
        << host;
  }
}

TEST(InstanceAddressTest, ABadOneNamesThePartAtFault) {
  EXPECT_THAT(InstanceAddress::Parse("10.0.0.7"),
              FailsWith(reasons::kInvalidName, "10.0.0.7:8080"));
  EXPECT_THAT(InstanceAddress::Parse("10.0.0.7:http"), FailsWith(reasons::kInvalidName));
  EXPECT_THAT(InstanceAddress::Parse("10.0.0.7:-1"), FailsWith(reasons::kInvalidField, "port"));
  EXPECT_THAT(InstanceAddress::Parse("10.0.0.7:65536"), FailsWith(reasons::kInvalidField, "port"));
  EXPECT_THAT(InstanceAddress::Parse("10.0.7:80"),
              FailsWith(reasons::kInvalidField, "IPv4 or IPv6"));
  EXPECT_THAT(InstanceAddress::Parse("10.0.0.7:80:a/b"), FailsWith(reasons::kInvalidName));
}

TEST(InstanceAddressTest, OneThatIsNoSingleHostsIsRefused) {
  for (const char* ip :
       {"0.0.0.0", "::", "[::%1]", "224.0.0.1", "239.1.1.1", "ff02::1", "255.255.255.255"}) {
    EXPECT_THAT(InstanceAddress::From(ip, 80, ""), FailsWith(reasons::kInvalidField, "one host"));
  }
  for (const char* ip : {"127.0.0.1", "::1", "223.255.255.1", "240.0.0.1"}) {
    EXPECT_THAT(InstanceAddress::From(ip, 80, ""), IsOk());
  }
}

TEST(InstanceAddressTest, ATypedIpv6AddressNeedsBracketsWhereItIsAmbiguous) {
  for (const char* typed : {"fd00::8:8080", "fd00::1:2:8080"}) {
    EXPECT_THAT(InstanceAddress::ParseTyped(typed), FailsWith(reasons::kInvalidName, "brackets"));
  }
  for (const char* typed : {"[fd00::1]:2:8080", "fd00::1:2:DEFAULT", "10.0.0.1:2:8080"}) {
    EXPECT_EQ(Must(InstanceAddress::ParseTyped(typed)).port, 2);
  }
}

TEST(RegistryKeysTest, DefaultsAndLetterCaseMakeNoDifference) {
  const ResourceName service = Must(registry::ServiceName(Id("dev"), "", " ", "Orders"));
  const std::string key =
      registry::InstanceKey(Must(InstanceAddress::Parse("10.0.0.7:80")).In(service));
  EXPECT_EQ(key, "public/default_group/orders/10.0.0.7:80:default");
  EXPECT_EQ(registry::ServiceKeyIn(key), registry::ServiceKey(Must(registry::ServiceName(
                                             Id("dev"), "PUBLIC", "default_group", "orders"))));
}

}  // namespace
}  // namespace serin::test
