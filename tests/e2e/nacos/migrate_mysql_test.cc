// `serin migrate nacos --from-mysql`, from a real MariaDB that holds migrate_rows.sql.

#include "tests/e2e/nacos/migrate_database.h"
#include "tests/e2e/nacos/migrate_test.h"

namespace serin::test {
namespace {

class NacosFromMySqlTest : public NacosMigrationTest {
 protected:
  static constexpr const char* kOrders = "/DEFAULT_GROUP/orders.properties";
  static constexpr const char* kAsAdmin = "NACOS_USERNAME=nacos NACOS_PASSWORD=nacos";

  std::string From(const std::string& options = "--sign-in on") const {
    return absl::StrCat("--from-mysql ", nacos_.url(), " ", options);
  }

  // Oldest first, each as "AUTHOR DAY-HOUR", in UTC.
  std::vector<std::string> AuthorsOf(const std::string& app, const std::string& place) const {
    std::vector<std::string> all;
    for (const v1::Release& release : In(app).History(place)) {
      const absl::Time time = absl::FromUnixSeconds(release.create_time().seconds());
      all.insert(all.begin(), absl::StrCat(release.on_behalf_of(), " ",
                                           absl::FormatTime("%d-%H", time, absl::UTCTimeZone())));
    }
    return all;
  }

  NacosDatabase nacos_;
};

TEST_F(NacosFromMySqlTest, ClientsReadTheSameValuesWithTheirOldPassword) {
  Release({{"own", "value"}});
  EXPECT_THAT(Refused(From("")), HasSubstr("--sign-in on or --sign-in off"));
  EXPECT_THAT(Refused(From("--tenant Europe")), HasSubstr("of that name has \"7c1f-eu\""));
  const std::string options = From("--sign-in on --split 'orders*=orders' --split-by-app-name");
  EXPECT_THAT(
      Migrate(options + " --dry-run"),
      AllOf(HasSubstr("Would change 4 apps"), HasSubstr(" 13 releases"),
            HasSubstr("create \"orders\""),
            HasSubstr("\"nacos\" has Nacos's well-known default password"),
            Not(HasSubstr("\"orders\" has Nacos's well-known")),
            HasSubstr("\"left\" is left out: it is disabled"),
            HasSubstr("loses its permission on \"console/users\""), Not(HasSubstr("$2a$"))));
  EXPECT_EQ(LoginStatus("orders", "old-secret"), 403);
  EXPECT_THAT(Migrate(options), AllOf(HasSubstr("Importing: "), HasSubstr("Changed 4 apps")));
  EXPECT_THAT(Migrate(options), HasSubstr("There is nothing to change."));

  EXPECT_EQ(Read(absl::StrCat("/", app(), "/application.properties"), SignedIn("nacos", "nacos")),
            "403");

  // A permission's group leads to no app of Serin's own, whether that is made earlier or later.
  nacos_.Run(absl::StrCat("INSERT INTO permissions VALUES ('app', ':", app(), ":*', 'rw'), ",
                          "('app', ':later:config/*', 'r'), ('app', ':rpc:naming/*', 'r')"));
  EXPECT_THAT(Migrate(options),
              AllOf(HasSubstr("since Serin has an app " + app()), HasSubstr("Changed 2 apps")));
  EXPECT_THAT(Bash("serin app create later").err, HasSubstr("exists"));

  const std::string orders = SignedIn("orders", "old-secret");
  const std::string admin = SignedIn("nacos", "nacos");
  EXPECT_EQ(Read(kOrders, orders), "timeout=30\npool=8\nname=订单\n");
  EXPECT_EQ(Read("/DEFAULT_GROUP/orders", orders), "server:\n  port: 80\n");
  EXPECT_EQ(Read("public/DEFAULT_GROUP/billing.yaml", orders), "rate:   7 # kept\n");
  EXPECT_EQ(Read("/shop/db.json", orders), R"({"host": "db"})");
  EXPECT_EQ(Read("/DEFAULT_GROUP/gone.yaml", orders), "404");
  EXPECT_EQ(Read(absl::StrCat("7c1f-eu", kOrders), admin), "timeout=60\n");
  EXPECT_EQ(Read("7c1f-eu/DEFAULT_GROUP/orders", admin), "404");

  // Each has the rights that it had, and no more.
  EXPECT_EQ(Read(kOrders), "403");
  EXPECT_EQ(LoginStatus("orders", "wrong"), 403);
  EXPECT_EQ(LoginStatus("left", "nacos"), 403);
  EXPECT_EQ(Read(absl::StrCat("7c1f-eu", kOrders), orders), "403");
  EXPECT_EQ(Read(absl::StrCat("/", app(), "/application.properties"), admin), "404");
  EXPECT_EQ(Read(absl::StrCat("/", app(), "/application.properties"), orders), "404");
  EXPECT_EQ(PublishStatus("dataId=application.properties&content=own=x&group=" + app(), orders),
            200);
  EXPECT_EQ(Resolved(), (Values{{"own", "value"}}));
  EXPECT_EQ(
      Http("DELETE", "v1/cs/configs?dataId=application.properties&group=" + app() + orders).status,
      200);
  EXPECT_EQ(PublishStatus("group=shop&dataId=db.json&content={}", orders), 403);
  EXPECT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.1" + orders), 200);
  EXPECT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.2"), 403);

  // The beta wins over a tag, and the table of 2.5 over the older one.
  EXPECT_EQ(Read(kOrders, orders + "&tag=Canary"), "timeout=6\npool=8\nname=订单\n");
  EXPECT_EQ(Read(kOrders, orders + "&tag=Canary", "10.0.0.8"), "timeout=5\nnew=1\n");
  EXPECT_EQ(Read(kOrders, orders + "&tag=canary", "10.0.0.9"), Read(kOrders, orders));
  EXPECT_EQ(Read("/DEFAULT_GROUP/billing.yaml", orders + "&tag=blue"), "other: true\n");

  // The server's zone is +08:00.
  EXPECT_THAT(AuthorsOf("orders", "dev/default/orders"),
              ElementsAre("ada 01-00", "bob 02-00", "cy 03-00", "dee 04-00", "eve 06-00"));
  EXPECT_THAT(AuthorsOf("billing", "dev/default/billing.yaml"), ElementsAre(" 07-00", "ada 07-00"));
  EXPECT_THAT(Shell("serin export orders/dev/default/orders"), HasSubstr("# seconds\ntimeout=30"));

  const Outcome same = Verify(From(""), kAsAdmin);
  EXPECT_EQ(same.out, "Both serve the same. Answers compared: 10.\n") << same;
  EXPECT_THAT(same.err, HasSubstr("neither users nor the registry"));
  const Outcome none = Verify(From("--skip '*/*'"), kAsAdmin);
  EXPECT_EQ(none.exit_code, 1);
  EXPECT_THAT(none.err, HasSubstr("nothing to compare"));
  EXPECT_THAT(Verify(From("")).out, HasSubstr("Serin refuses it to this client"));

  const std::vector<std::string> earlier{"timeout=3\n", "404", "timeout=2\n", "timeout=1\n"};
  for (const std::string& text : earlier) {
    Shell("serin rollback orders/dev/default/orders --force");
    EXPECT_EQ(Read(kOrders, orders), text);
  }
  In("orders").Abandon("dev/default/orders@beta");
  const Outcome different = Verify(From(""), kAsAdmin);
  EXPECT_EQ(different.exit_code, 1);
  EXPECT_THAT(different.out, AllOf(HasSubstr("\"public\": \"timeout\" differs\n"),
                                   HasSubstr("for 10.0.0.8: only Nacos has \"new\"\n")));
}

TEST_F(NacosFromMySqlTest, ALaterRunBringsWhatChangedThereAndKeepsWhatChangedHere) {
  nacos_.Run(
      "INSERT INTO users SELECT 'spare', password, TRUE FROM users WHERE username = 'orders';"
      "INSERT INTO config_info_gray (group_id, data_id, gray_rule, content) "
      R"(VALUES ('shop', 'db.json', '{"type":"beta","expr":"10.0.0.7"}', '[0]'))");
  Migrate(From());
  const std::string admin = SignedIn("nacos", "nacos");
  ASSERT_EQ(PublishStatus("group=shop&dataId=db.json&content=[1]", admin), 200);
  ASSERT_EQ(PublishStatus("group=shop&dataId=App.yaml&content=a: 1", admin), 200);
  ASSERT_EQ(PublishStatus("tenant=new&group=shop&dataId=ours&content=a", admin), 200);
  Shell(
      "serin nacos user delete dev spare --yes; "
      "serin nacos user update dev orders --read '7c1f-eu:*:*'");
  Shell(
      "serin secret mark DEFAULT_GROUP/dev/default/orders timeout; "
      "serin secret mark DEFAULT_GROUP/dev/default/billing.yaml rate");
  // Pruning has taken all history, so the versions are known only by their texts.
  nacos_.Run("DELETE FROM his_config_info");
  EXPECT_THAT(Migrate(From()), HasSubstr("There is nothing to change."));

  nacos_.Publish("orders.properties", "timeout=31");
  nacos_.Publish("orders.properties", "timeout=32\npool=9");
  nacos_.Publish("db.json", "[2]");
  nacos_.Delete("orders");
  nacos_.SetPassword("orders", "new-secret");
  nacos_.SetPassword("spare", "new-secret");
  nacos_.Run(R"sql(
    INSERT INTO config_info (group_id, data_id, content) VALUES ('shop', 'app.yaml', 'b: 2');
    INSERT INTO permissions VALUES ('app', ':shop:*', 'w');
    DELETE FROM config_info_gray WHERE gray_name = 'tag_Canary' OR data_id = 'db.json';
    INSERT INTO config_info_gray (data_id, gray_rule, content)
    VALUES ('billing.yaml', '{"type":"beta","expr":"10.0.0.7"}', 'beta: 1'))sql");
  EXPECT_THAT(Migrate(From("--sign-in on --split 'orders*=orders'")),
              AllOf(HasSubstr("db.json has been published both here and at the source"),
                    HasSubstr("stays in the app DEFAULT_GROUP"),
                    HasSubstr("\"orders\" keeps the permissions that it was given here")));
  EXPECT_THAT(Migrate(From("--sign-in on --delete-missing")), HasSubstr("nothing to change"));
  EXPECT_EQ(Read(kOrders, admin + "&tag=Canary"), "timeout=32\npool=9\n");
  EXPECT_EQ(Read(kOrders, admin, "10.0.0.7"), "timeout=5\nnew=1\n");
  EXPECT_EQ(In("DEFAULT_GROUP").History("dev/default/orders").size(), 7);
  EXPECT_EQ(Read("/DEFAULT_GROUP/orders", admin), "404");
  EXPECT_EQ(Read("/DEFAULT_GROUP/billing.yaml", admin + "&tag=blue", "10.0.0.7"), "beta: 1");
  EXPECT_EQ(Read("/DEFAULT_GROUP/billing.yaml", admin + "&tag=blue"), "other: true\n");
  EXPECT_EQ(Read("/shop/db.json", admin, "10.0.0.7"), "[1]");
  EXPECT_THAT(Shell("serin export shop/dev/default/db.json"), HasSubstr("[1]"));
  EXPECT_EQ(Read("new/shop/ours", admin), "a");
  EXPECT_EQ(Read("/shop/App.yaml", admin), "a: 1");
  EXPECT_EQ(Read("/shop/app.yaml", admin), "b: 2");
  EXPECT_EQ(LoginStatus("spare", "new-secret"), 403);
  EXPECT_EQ(LoginStatus("orders", "old-secret"), 403);
  EXPECT_EQ(Read(kOrders, SignedIn("orders", "new-secret")), "403");
  EXPECT_THAT(Verify(From(""), kAsAdmin).out,
              AllOf(HasSubstr("\"App.yaml\" of group \"shop\" in tenant \"public\": only Serin"),
                    HasSubstr("in tenant \"new\": only Serin"),
                    HasSubstr("\"db.json\" of group \"shop\" in tenant \"public\": the text")));

  // A text that keys can no longer hold moves, unless that would leave its secrets unmarked.
  nacos_.Publish("orders.properties", "a=1\na=2\n");
  nacos_.Run("DELETE FROM users WHERE username = 'orders'");
  EXPECT_THAT(Refused(From()), HasSubstr("edits or secrets that were made here"));
  Migrate(From("--sign-in on --overwrite"));
  EXPECT_EQ(Read(kOrders, admin), "a=1\na=2\n");
  EXPECT_EQ(Read("/shop/db.json", admin), "[2]");
  EXPECT_EQ(LoginStatus("orders", "new-secret"), 403);
}

TEST_F(NacosFromMySqlTest, NamesWhatCannotComeAndMergesTheDefaultTenant) {
  nacos_.Run(R"sql(
    INSERT INTO config_info (tenant_id, data_id, content, src_user, encrypted_data_key) VALUES
      ('', 'cipher-aes-db', 'c2VhbGVk', NULL, 'wrapped'),
      ('', 'huge', REPEAT('x', 4 * 1024 * 1024 + 1), NULL, ''),
      ('', 'garbled', 'name=订单', NULL, ''),
      ('public', 'orders', 'server:\n  port: 80\n', 'nacos_namespace_migrate', ''),
      ('public', 'pair', 'original', 'ada', ''),
      ('', 'pair', 'stale copy', 'nacos_namespace_migrate', ''),
      ('default', 'pair', 'of the tenant default', NULL, '');
    INSERT INTO his_config_info (group_id, data_id, op_type, content)
    SELECT 'shop', 'db.json', 'U', seq FROM seq_1_to_1100;
    UPDATE config_info SET content = CONVERT(CONVERT(BINARY content USING latin1) USING utf8mb4)
    WHERE data_id = 'garbled';
    INSERT INTO his_config_info (tenant_id, data_id, op_type, content)
    VALUES ('7c1f-eu', 'orders.properties', 'U', 'bad=\\u12'))sql");
  EXPECT_THAT(
      Refused(From()),
      AllOf(HasSubstr("it is encrypted with a data key"), HasSubstr("it has 4194305 bytes"),
            HasSubstr("does not have the md5 beside it"), HasSubstr("nothing was imported")));
  EXPECT_THAT(Shell("serin app list"), Not(HasSubstr("DEFAULT_GROUP")));

  EXPECT_THAT(Refused(From("--time-zone Mars")), HasSubstr("is not a time zone"));

  const std::string skips = "--skip 'cipher-*' --skip huge ";
  EXPECT_THAT(
      Migrate(From(skips + "--sign-in on --ignore-md5 --time-zone America/New_York")),
      AllOf(HasSubstr("\"pair\" of group \"DEFAULT_GROUP\" in tenant \"public\" has one"),
            Not(HasSubstr("\"orders\" of group")),
            HasSubstr("the tenant \"default\" cannot have a cluster of its own name"),
            HasSubstr("only its last 999 changes come"), HasSubstr("is left out of its history")));
  const std::string admin = SignedIn("nacos", "nacos");
  EXPECT_EQ(Read("/shop/db.json", admin), R"({"host": "db"})");
  EXPECT_EQ(Read("/DEFAULT_GROUP/pair", admin), "original");
  EXPECT_EQ(Read("default/DEFAULT_GROUP/pair", admin), "of the tenant default");
  EXPECT_EQ(Read("/DEFAULT_GROUP/cipher-aes-db", admin), "404");
  EXPECT_THAT(AuthorsOf("DEFAULT_GROUP", "dev/default/pair.txt"), ElementsAre("ada 09-13"));
}

TEST_F(NacosFromMySqlTest, MovesOneTenantOfAnOlderNacosWithoutSignInToAnEnvironment) {
  nacos_.Run(R"sql(
    DROP TABLE config_info_gray;
    ALTER TABLE config_info DROP encrypted_data_key;
    ALTER TABLE his_config_info DROP encrypted_data_key, DROP publish_type;
    INSERT INTO config_info (tenant_id, group_id, data_id, content)
    VALUES ('7c1f-eu', 'mapping', 'com.example.Orders', 'orders');
    INSERT INTO config_info_beta (tenant_id, data_id, beta_ips, content)
    VALUES ('7c1f-eu', 'orders.properties', '10.0.0.7, web-1', 'timeout=61');
    INSERT INTO config_info_tag (tenant_id, data_id, tag_id, content)
    VALUES ('7c1f-eu', 'orders.properties', 'blue', 'timeout=62'),
           ('7c1f-eu', 'only-gray', 'blue', 'for blue'))sql");
  const std::string options = absl::StrCat("--from-mysql '", nacos_.url(),
                                           "?serverTimezone=GMT%2B2' --tenant 7c1f-eu=default ");
  EXPECT_THAT(Migrate(options + "--sign-in off"),
              AllOf(HasSubstr("Nacos has no sign-in, so anybody"),
                    HasSubstr("will be open to anybody: DEFAULT_GROUP/dev, mapping/dev."),
                    HasSubstr("have not signed in read and write \"7c1f-eu:*:naming/*\""),
                    HasSubstr("loses what is no IP address: \"web-1\"")));
  const std::string name = absl::StrCat("7c1f-eu", kOrders);
  EXPECT_EQ(Read(name), "timeout=60\n");
  EXPECT_EQ(Read(name, "&tag=blue"), "timeout=62\n");
  EXPECT_EQ(Read(name, "&tag=blue", "10.0.0.7"), "timeout=61\n");
  EXPECT_EQ(Read("7c1f-eu/DEFAULT_GROUP/only-gray"), "404");
  EXPECT_EQ(Read("7c1f-eu/DEFAULT_GROUP/only-gray", "&tag=blue"), "for blue");
  EXPECT_THAT(Read(kOrders), ::testing::AnyOf("403", "404"));
  EXPECT_THAT(AuthorsOf("DEFAULT_GROUP", "dev/default/orders"), ElementsAre(" 09-06"));
  EXPECT_EQ(Verify(options).exit_code, 0);

  EXPECT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.1&namespaceId=7c1f-eu"), 200);
  EXPECT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.1"), 200);
  EXPECT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.1&namespaceId=other"), 403);
  EXPECT_EQ(PublishStatus("tenant=7c1f-eu&group=mapping&dataId=com.example.Cart&content=a"), 200);
  const std::string publish = "tenant=7c1f-eu&group=DEFAULT_GROUP&dataId=notes&content=a";
  EXPECT_EQ(PublishStatus(publish), 403);

  // What was closed here stays closed.
  Shell("serin app close DEFAULT_GROUP/dev --force; serin nacos user delete dev --anonymous --yes");
  EXPECT_THAT(Migrate(options + "--sign-in off"), HasSubstr("There is nothing to change."));
  Migrate(options + "--sign-in off --open-publishing");
  EXPECT_EQ(Read(name), "403");
  EXPECT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.2"), 403);
  EXPECT_EQ(PublishStatus("tenant=7c1f-eu&group=new&dataId=notes&content=a"), 200);
  EXPECT_THAT(Refused(From("--sign-in on --tenant 7c1f-eu=eu")), HasSubstr("does not move it"));
  EXPECT_THAT(Refused(From("--sign-in on --tenant public=default")), HasSubstr("another tenant's"));
  nacos_.Run("DELETE FROM users");
  EXPECT_THAT(Migrate(options + "--sign-in on"), HasSubstr("Its database has no user"));
}

}  // namespace
}  // namespace serin::test
