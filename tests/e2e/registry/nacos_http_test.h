#pragma once

#include <string>
#include <vector>

#include "tests/e2e/core/curl.h"
#include "tests/e2e/registry/registry_test.h"

namespace serin::test {

inline ::testing::Matcher<const CurlAnswer&> Answers(int status, const std::string& words) {
  return ::testing::AllOf(::testing::Field(&CurlAnswer::status, status),
                          ::testing::Field(&CurlAnswer::body, ::testing::HasSubstr(words)));
}

// A registry test that calls Nacos's v1 naming API, as scripts do.
template <typename Base>
class WithNacosHttp : public Base {
 protected:
  // `form` goes in the body, and the service in the query.
  CurlAnswer AskAbout(const std::string& service, const std::string& method,
                      const std::string& path, const std::string& form = "") const {
    return AskWithCurl(this->replica(), {.path = "/nacos/v1/ns/" + path + "?serviceName=" + service,
                                         .body = form,
                                         .method = method,
                                         .content_type = "application/x-www-form-urlencoded"});
  }
  CurlAnswer Ask(const std::string& method, const std::string& path,
                 const std::string& form = "") const {
    return AskAbout(this->app(), method, path, form);
  }
  CurlAnswer AsOperator(const std::string& method, const std::string& path,
                        const std::string& form = "") const {
    return Ask(method, path, form + "&accessToken=" + this->stack().token());
  }
  nlohmann::json Hosts(const std::string& form = "") const {
    return Ask("GET", "instance/list", form).json().at("hosts");
  }
  // `ip:port` of each host that is listed for the service, once the replica has every write.
  std::vector<std::string> AddressesOf(const std::string& service,
                                       const std::string& form = "") const {
    const CurlAnswer list = AskAbout(service, "GET", "instance/list",
                                     absl::StrCat(form, "&revision=", this->RegistryRevision()));
    if (list.status != 200) return {absl::StrCat(list.status, " ", list.body)};
    const nlohmann::json hosts = list.json().at("hosts");
    std::vector<std::string> addresses;
    for (const nlohmann::json& host : hosts) {
      addresses.push_back(host.at("ip").get<std::string>() + ":" + host.at("port").dump());
    }
    return addresses;
  }

  const std::string first_ = "ip=10.0.0.1&port=80";
  const std::string second_ = "ip=10.0.0.2&port=80";
  const ::testing::Matcher<const CurlAnswer&> ok_ = Answers(200, "ok");
};

}  // namespace serin::test
