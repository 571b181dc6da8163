// Dubbo with its defaults, by which the registry is also its config centre and metadata store.

#include <csignal>

#include "tests/compat/nacos/scenario.h"

namespace serin::test {
namespace {

class DubboTest : public NacosStackTest {
 protected:
  DubboTest() { CloseEnvironments(); }

  Program StartDubbo(const std::string& main_class, const std::string& name,
                     const std::string& password, Arguments properties = {}) const {
    properties.insert(properties.end(),
                      {"dubbo.application.name=" + name, "dubbo.consumer.timeout=60000",
                       absl::StrCat("dubbo.registry.address=nacos://", NacosAddressOf(replica(0)),
                                    "?backup=", NacosAddressOf(replica(1)),
                                    "&username=dubbo&password=", password),
                       // All would take the same port.
                       "dubbo.application.qos-enable=false"});
    return Program(NacosJavaCommand("dubbo", main_class, scratch() / name, properties));
  }
};

TEST_F(DubboTest, AConsumerFindsAProviderByItsApplicationAndCallsIt) {
  const std::string password =
      NewNacosUser("dubbo", "permissions { resource: 'public:*:*' read: true write: true }");
  Program provider = StartDubbo("Provider", "greeter", password);
  provider.WaitForOutput("Provider is ready");

  Program usual = StartDubbo("Consumer", "shop", password);
  usual.WaitForOutput("Hello, Ada");
  // This one cannot fall back to finding the provider by its interface.
  Program strict = StartDubbo("Consumer", "till", password,
                              {"dubbo.application.service-discovery.migration=FORCE_APPLICATION"});
  strict.WaitForOutput("Hello, Ada");

  EXPECT_THAT(strict.err(), ::testing::Not(::testing::HasSubstr("Registry type: interface")));
  EXPECT_EQ(In("mapping").Resolved("", "dev/default/Greeter.txt"),
            (Values{{"content", "greeter"}}));
  EXPECT_THAT(ComplaintsIn(provider.err() + usual.err() + strict.err()), ::testing::IsEmpty());

  // As it stops, it checks that the registry is up by listing services from page 0.
  strict.Signal(SIGTERM);
  EXPECT_THAT(strict.Wait().err, ::testing::Not(::testing::HasSubstr("Failed to request nacos")));
}

}  // namespace
}  // namespace serin::test
