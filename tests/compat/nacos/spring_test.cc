// Two Spring Cloud Alibaba applications, in a closed environment.

#include <csignal>

#include "tests/compat/nacos/scenario.h"

namespace serin::test {
namespace {

using ::testing::IsEmpty;

class SpringCloudAlibabaTest : public NacosStackTest {
 protected:
  static constexpr int kShop = 8001;
  static constexpr int kStock = 8002;

  SpringCloudAlibabaTest() { CloseEnvironments(); }

  Program StartApplication(const std::string& name, int port, const std::string& user,
                           const std::string& password) const {
    return Program(NacosJavaCommand(
        "spring", "Shop", scratch() / name,
        {"spring.application.name=" + name, absl::StrCat("server.port=", port),
         "spring.config.import=nacos:application.properties,optional:nacos:absent.yaml",
         "spring.cloud.nacos.server-addr=" + Servers(), "spring.cloud.nacos.username=" + user,
         "spring.cloud.nacos.password=" + password, "spring.cloud.nacos.config.group=" + name,
         "spring.cloud.nacos.discovery.ip=127.0.0.1",
         "spring.cloud.loadbalancer.cache.enabled=false",
         "management.endpoints.web.exposure.include=serviceregistry",
         // Otherwise the client logs to files of its own.
         "nacos.logging.default.config.enabled=false"}));
  }

  static std::string Curl(int port, const std::string& path, Arguments more = {}) {
    more.insert(more.begin(), {"curl", "--disable", "--noproxy", "*", "--silent", "--show-error",
                               absl::StrCat("127.0.0.1:", port, path)});
    return MustRun(more);
  }
  static void SetStatus(int port, const std::string& status) {
    Curl(port, "/actuator/serviceregistry", {"--json", nlohmann::json{{"status", status}}.dump()});
  }
};

TEST_F(SpringCloudAlibabaTest, ItStartsRefreshesCallsAnotherByNameAndMarksItselfDown) {
  const Operator shop_app = NewApp();
  shop_app.Release({{"greeting", "Hello"}});
  Release({{"greeting", "In stock"}});
  BindGroup(shop_app.app());
  const std::string key = NewAccessKey();
  const std::string password =
      NewNacosUser("ada", absl::StrCat(R"(
    permissions { resource: 'public:)",
                                       shop_app.app(), R"(:config/*' read: true }
    permissions { resource: 'public:DEFAULT_GROUP:naming/*' read: true write: true })"));
  const auto subscriber = At(replica(), key).Subscribe("caller { app: '" + app() + "' }");

  Program shop = StartApplication(shop_app.app(), kShop, "ada", password);
  Program stock = StartApplication(app(), kStock, app(), key);
  shop.WaitForOutput("Started Shop");
  stock.WaitForOutput("Started Shop");
  EXPECT_EQ(Curl(kShop, "/greeting"), "Hello");

  shop_app.Release({{"greeting", "你好 = a\\b"}});
  WaitUntil("the value is refreshed", [] { return Curl(kShop, "/greeting") == "你好 = a\\b"; });

  subscriber->WaitFor(Lists("127.0.0.1"));
  WaitUntil("it lists the other",
            [&] { return absl::StrContains(Curl(kShop, "/services"), app()); });
  const auto shop_reaches_stock = [&] {
    return Curl(kShop, "/services/" + app() + "/greeting") == "In stock";
  };
  EXPECT_TRUE(shop_reaches_stock());
  EXPECT_THAT(ComplaintsIn(shop.out() + stock.out()), IsEmpty());

  SetStatus(kStock, "DOWN");
  subscriber->WaitFor(Lists());
  WaitUntil("it is no longer called", [&] { return !shop_reaches_stock(); });
  SetStatus(kStock, "UP");
  WaitUntil("it is called again", shop_reaches_stock);

  stock.Signal(SIGTERM);
  subscriber->WaitFor(Lists());
}

}  // namespace
}  // namespace serin::test
