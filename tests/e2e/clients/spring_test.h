#pragma once

#include <string>
#include <vector>

#include "absl/strings/escaping.h"

#include "tests/e2e/clients/apollo_test.h"

namespace serin::test {

// A test that speaks Spring Cloud Config's protocol to replica 0.
class SpringTest : public ApolloTest {
 protected:
  // `options` is the rest of the client's address, and `rest` follows the app's name.
  std::string Spring(const std::string& rest = "/default", const std::string& options = "") const {
    return absl::StrCat("/spring", options, "/", app(), rest);
  }

  static void PublishAs(const Operator& owner, const std::string& ns, const std::string& text) {
    owner.Import(text, "dev/default/" + ns);
    owner.Publish("dev/default/" + ns);
  }

  void PublishFile(const std::string& ns, const std::string& text) const {
    CreateNamespace(ns);
    PublishAs(*this, ns, text);
  }

  static std::string Basic(const std::string& user, const std::string& password) {
    return "Authorization: Basic " + absl::Base64Escape(user + ":" + password) + "\r\n";
  }

  // The names of the property sources, from the one that wins.
  std::vector<std::string> SourceNames(const std::string& target,
                                       const std::string& headers = "") const {
    const nlohmann::json environment = JsonIn(Get(target, headers));
    std::vector<std::string> names;
    for (const nlohmann::json& source : environment.at("propertySources"))
      names.push_back(source.at("name"));
    return names;
  }

  nlohmann::json FirstSource(const std::string& target, const std::string& headers = "") const {
    return JsonIn(Get(target, headers)).at("propertySources").at(0).at("source");
  }
};

}  // namespace serin::test
