#pragma once

#include <string>

#include "tests/e2e/guards/guard_test.h"

namespace serin::test {

inline constexpr const char* kShopFile = R"(# The shop
db:
  host: db-1   # the primary
  password: old-password
  hosts:
    - {name: a, port: 5432}
    - {name: b, port: 5433}

timeout: 30
)";

// In its scripts, $T is the namespace application.yml in dev, and $P the same in prod.
class FileTest : public GuardTest {
 protected:
  static constexpr const char* kYaml = "dev/default/application.yml";

  std::string Sh(const std::string& script) const { return Out(kTargets + script); }
  nlohmann::json ShJson(const std::string& script) const { return Json(kTargets + script); }
  std::string Said(const std::string& script) const { return Notes(kTargets + script); }
  std::string Refused(const std::string& script) const { return Refusal(kTargets + script); }

  // Imports it under its own name, and returns the warnings.
  std::string Imported(const std::string& text, const std::string& file = "application.yml",
                       const std::string& target = "shop/dev") const {
    WriteFile(file, text);
    return Said("serin import " + target + " " + file);
  }
  std::string NotImported(const std::string& text, const std::string& file = "application.yml",
                          const std::string& target = "shop/dev") const {
    WriteFile(file, text);
    return Refused("serin import " + target + " " + file);
  }
  void PublishShop() const {
    Imported(kShopFile);
    Publish(kYaml);
  }
  void StartCanary(const std::string& place = kYaml) const {
    CreateBranch(place + "@gray");
    SetRules({"labels: 'canary'"}, place + "@gray");
  }

  std::string ServedFile(const std::string& client = "",
                         const std::string& ns = "application.yml") const {
    return Served(client, ns).at("content");
  }
  static std::string ShopWith(
      const std::vector<std::pair<absl::string_view, absl::string_view>>& edits) {
    return absl::StrReplaceAll(kShopFile, edits);
  }

 private:
  static constexpr const char* kTargets =
      "T=shop/dev/default/application.yml P=shop/prod/default/application.yml\n";
};

}  // namespace serin::test
