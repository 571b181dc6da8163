// `serin migrate nacos --from-server`, against a stand-in for Nacos that answers as its source
// says: CatalogController, UserController and ConfigServletInner of 2.5.1.

#include <map>

#include "absl/strings/strip.h"

#include "serin/v1/registry.pb.h"
#include "tests/e2e/nacos/migrate_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

class NacosFromServerTest : public NacosMigrationTest {
 protected:
  static constexpr const char* kServices = "envs/dev/tenants/public/groups/DEFAULT_GROUP/services/";

  // `services` has, by name, each one's `service` and its `instances`, all of the cluster DEFAULT.
  void Serve(const Json& services, bool has_sign_in) {
    nacos_.AnswerWith([=](const http::Request& request) -> http::Response {
      if (request.path() == "/nacos/v1/auth/users/login") {
        if (request.body != "username=ada&password=a%26b") return {.status = 403};
        return {.body = R"({"accessToken":"t.1","tokenTtl":18000,"globalAdmin":true})"};
      }
      std::map<std::string, std::string> query;
      for (const absl::string_view pair : absl::StrSplit(request.query(), '&'))
        query.insert(absl::StrSplit(pair, '='));
      if (has_sign_in && query["accessToken"] != "t.1") return {.status = 403};
      if (request.path() == "/nacos/v1/cs/configs")
        return {.status = 404, .body = "config data not exist\n"};
      return Catalog(services, request.path(), query);
    });
  }

  std::string From(const std::string& options = "") const {
    return absl::StrCat("--tenant public --from-server ", nacos_.url(), " ", options);
  }

  static Json Host(int host, const Json& fields = Json::object()) {
    Json all{{"ip", absl::StrCat("10.0.0.", host)},
             {"port", 80},
             {"weight", 1.0},
             {"healthy", true},
             {"enabled", true},
             {"ephemeral", true},
             {"clusterName", "DEFAULT"},
             {"metadata", Json::object()}};
    all.update(fields);
    return all;
  }

  absl::StatusOr<v1::Instance> InstanceOf(const std::string& service, int host) const {
    return Call<v1::Instance, v1::GetInstanceRequest>(
        absl::StrCat("name: '", kServices, service, "/instances/10.0.0.", host, ":80:DEFAULT'"));
  }

  v1::Service ServiceCalled(const std::string& service) const {
    return Must(
        Call<v1::Service, v1::GetServiceRequest>(absl::StrCat("name: '", kServices, service, "'")));
  }

  HttpReceiver nacos_;

 private:
  static http::Response Catalog(const Json& services, absl::string_view path,
                                std::map<std::string, std::string>& query) {
    if (query["namespaceId"] != "public") return {.status = 400};
    if (path == "/nacos/v1/ns/catalog/services" && query["pageNo"] == "1") {
      Json list = Json::array();
      for (const auto& one : services.items())
        list.push_back({{"name", one.key()}, {"groupName", "DEFAULT_GROUP"}});
      return {.body = Json{{"count", list.size()}, {"serviceList", list}}.dump()};
    }
    const std::string name(absl::StripPrefix(query["serviceName"], "DEFAULT_GROUP%40%40"));
    if (!services.contains(name) || services[name].is_null()) return {.status = 404};
    const Json& instances = services[name]["instances"];
    if (path == "/nacos/v1/ns/catalog/instances" && query["clusterName"] == "DEFAULT")
      return {.body = Json{{"count", instances.size()}, {"list", instances}}.dump()};
    if (path != "/nacos/v1/ns/catalog/service") return {.status = 404};
    Json service{{"protectThreshold", 0.0}, {"selector", {{"type", "none"}}}};
    service.update(services[name].value("service", Json::object()));
    return {.body = Json{{"service", service}, {"clusters", {{{"name", "DEFAULT"}}}}}.dump()};
  }
};

TEST_F(NacosFromServerTest, BringsWhatInstancesWillNotRegisterAgain) {
  Json services;
  services["db"]["service"] = {
      {"protectThreshold", 0.5},
      {"metadata", {{"owner", "dba"}}},
      {"selector", {{"type", "label"}, {"expression", "CONSUMER.label.az = PROVIDER.label.az"}}}};
  services["db"]["instances"] = {
      Host(1, {{"ephemeral", false}, {"weight", 3.0}, {"metadata", {{"az", "a"}}}}),
      Host(2, {{"ephemeral", false}, {"healthy", false}, {"enabled", false}})};
  services["web"]["instances"] = {
      Host(3, {{"enabled", false}}),
      Host(4, {{"weight", 5.0}, {"metadata", {{"version", "1"}, {"lane", "blue"}}}})};
  services[app()]["instances"] = Json::array({Host(5)});
  services["vanished"] = nullptr;

  Serve(services, /*has_sign_in=*/true);
  EXPECT_THAT(Refused(From()), HasSubstr("set NACOS_USERNAME and NACOS_PASSWORD"));
  EXPECT_THAT(Refused(From("--sign-in off")), HasSubstr("Nacos demands a sign-in"));
  const std::string command = "serin migrate nacos --env dev " + From();
  EXPECT_THAT(Bash("NACOS_USERNAME=ada NACOS_PASSWORD=x " + command).err, HasSubstr("refuses"));
  EXPECT_THAT(
      Shell("NACOS_USERNAME=ada NACOS_PASSWORD='a&b' " + command),
      AllOf(HasSubstr("nothing is opened"), HasSubstr("belongs to Serin's own app " + app()),
            HasSubstr("Changed 2 services, 3 instances."),
            HasSubstr("\"web 10.0.0.4:80:DEFAULT\" have weights that do not come"),
            HasSubstr("\"db 10.0.0.2:80:DEFAULT\" are unhealthy")));
  EXPECT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.3"), 403);
  EXPECT_EQ(ServiceCalled("db").protect_threshold(), 0.5);
  EXPECT_EQ(ServiceCalled("db").metadata().at("owner"), "dba");
  EXPECT_THAT(ServiceCalled("db").selector(), HasSubstr("label.az"));
  EXPECT_EQ(Must(InstanceOf("db", 1)).registration().weight(), 3);
  EXPECT_EQ(Must(InstanceOf("db", 1)).metadata().at("az"), "a");
  EXPECT_FALSE(Must(InstanceOf("db", 2)).healthy());
  EXPECT_FALSE(Must(InstanceOf("db", 2)).enabled());
  EXPECT_FALSE(InstanceOf("web", 3).ok());
  EXPECT_EQ(Database().Value("SELECT count(*) FROM instance_overlays "
                             "WHERE orphan_time > now() + interval '23 hours'"),
            "1");

  // A proxy's 404 is no sign that Nacos lets anybody in.
  nacos_.AnswerWith(404, "no route");
  EXPECT_THAT(Refused(From()), HasSubstr("Nacos answered /v1/cs/configs with 404"));
  nacos_.AnswerWith(410);
  EXPECT_THAT(Refused(From("--sign-in on")), HasSubstr("compatibility.console.enabled"));

  Serve(services, /*has_sign_in=*/false);
  const std::string options = From("--instance-weights --instance-key 'lan*'");
  EXPECT_THAT(Migrate(options), HasSubstr("Nacos has no sign-in"));
  EXPECT_THAT(Migrate(options), HasSubstr("There is nothing to change."));
  ASSERT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.3"), 200);
  ASSERT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.4&metadata=version%3D2"), 200);
  EXPECT_FALSE(Must(InstanceOf("web", 3)).enabled());
  const v1::Instance weighted = Must(InstanceOf("web", 4));
  EXPECT_EQ(weighted.weight(), 5);
  EXPECT_EQ(weighted.metadata().at("lane"), "blue");
  EXPECT_EQ(weighted.metadata().at("version"), "2");

  // What changes here stays, and what Nacos no longer has goes.
  Shell(
      "serin service update db/dev --protect-threshold 0.7; "
      "serin instance update web/dev 10.0.0.4:80 --weight 9");
  services["db"]["service"]["protectThreshold"] = 0.6;
  services["db"]["instances"].erase(1);
  services.erase("web");
  Serve(services, /*has_sign_in=*/false);
  EXPECT_THAT(Migrate(options), HasSubstr("stays as it was set here"));
  EXPECT_EQ(ServiceCalled("db").protect_threshold(), 0.7);
  EXPECT_FALSE(InstanceOf("db", 2).ok());
  EXPECT_TRUE(Must(InstanceOf("web", 3)).enabled());
  EXPECT_EQ(Must(InstanceOf("web", 4)).weight(), 9);
  Migrate(options + " --overwrite");
  EXPECT_EQ(ServiceCalled("db").protect_threshold(), 0.6);
}

}  // namespace
}  // namespace serin::test
