// `serin migrate nacos EXPORT`.

#include <algorithm>

#include "serin/v1/imports.pb.h"
#include "tests/e2e/apollo/zip_file.h"
#include "tests/e2e/nacos/migrate_test.h"

namespace serin::test {
namespace {

class NacosFromExportTest : public NacosMigrationTest {
 protected:
  // Returns the arguments that name it.
  std::string Export(const ZipEntries& entries, const std::string& tenant = "public") const {
    WriteZip(scratch() / "export.zip", entries);
    return absl::StrCat("export.zip --sign-in off --tenant ", tenant, " ");
  }

  std::string Bindings() const { return Shell("serin nacos binding list dev --json"); }
};

TEST_F(NacosFromExportTest, ReadsBothKindsAndRefusesWhatIsNeither) {
  const ZipEntries first{{"DEFAULT_GROUP/orders.v2.yaml", "a: 1"},
                         {"DEFAULT_GROUP/shared", "text"},
                         {"DEFAULT_GROUP/cipher-db", "password"},
                         {"a/b/c", "stray"},
                         {".meta.yml", "DEFAULT_GROUP.orders.v2~yaml.app=orders\r\n"}};
  Export(first);
  EXPECT_THAT(Refused("export.zip --sign-in off"), HasSubstr("does not say which tenant"));
  EXPECT_THAT(Migrate(Export(first) + "--split-by-app-name --split 'typo*=x'"),
              AllOf(HasSubstr("are left out: \"a/b/c\""), HasSubstr("perhaps as ciphertext"),
                    HasSubstr("\"typo*\" matches no config")));
  EXPECT_EQ(In("orders").Resolved("", "dev/default/orders.v2.yaml"), (Values{{"content", "a: 1"}}));
  EXPECT_EQ(Read("/DEFAULT_GROUP/orders.v2.yaml"), "a: 1");

  const ZipEntries second{{"DEFAULT_GROUP/orders.v2.yaml", "a: 2"},
                          {"DEFAULT_GROUP/unlisted", "text"},
                          {".metadata.yml", R"(metadata:
- {appName: orders, dataId: orders.v2.yaml, group: DEFAULT_GROUP, type: yaml}
- dataId: absent
  group: DEFAULT_GROUP
)"}};
  EXPECT_THAT(Migrate(Export(second, "7c1f=eu") + "--split-by-app-name"),
              AllOf(HasSubstr(".metadata.yml lacks it"), HasSubstr("its text is not there")));
  EXPECT_EQ(In("orders").Resolved("", "dev/eu/orders.v2.yaml"), (Values{{"content", "a: 2"}}));
  EXPECT_EQ(Read("7c1f/DEFAULT_GROUP/orders.v2.yaml"), "a: 2");
  EXPECT_EQ(Read("7c1f/DEFAULT_GROUP/shared"), "404");
  EXPECT_EQ(Read("7c1f/DEFAULT_GROUP/unlisted"), "404");
  EXPECT_EQ(Verify(Export(second, "7c1f")).exit_code, 0);
  // The second tenant's run has taken nothing from the first.
  EXPECT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.1&namespaceId=7c1f"), 200);
  EXPECT_EQ(RegisterStatus("serviceName=web&ip=10.0.0.1"), 200);

  // Packing it again changes nothing.
  for (const ZipEntries& clean : {first, second, ZipEntries{first[1]}}) {
    const std::string plan = TryMigrate(Export(clean, "new") + "--dry-run").out;
    EXPECT_THAT(plan, HasSubstr("Would change"));
    for (const std::string folder : {"", "export/", "a\\b\\"}) {
      ZipEntries repacked{{"__MACOSX/._export", "\xFF"},
                          {folder + ".DS_Store", "\xFF"},
                          {folder + "DEFAULT_GROUP/._shared", "\xFF"}};
      for (auto [name, text] : clean) {
        if (folder.ends_with('\\')) std::ranges::replace(name, '/', '\\');
        repacked.emplace_back(folder + name, text);
      }
      EXPECT_EQ(TryMigrate(Export(repacked, "new") + "--dry-run").out, plan) << folder;
    }
  }
  EXPECT_THAT(Migrate(Export(second, "测试") + "--dry-run"),
              HasSubstr("not an id that Nacos allows"));

  // An export may be of only some configs.
  const ZipEntries part{{"DEFAULT_GROUP/orders.v2.yaml", "a: 3"}};
  EXPECT_THAT(Migrate(Export(part)), HasSubstr("\"public/DEFAULT_GROUP/shared\", which stay"));
  EXPECT_EQ(Read("/DEFAULT_GROUP/orders.v2.yaml"), "a: 3");
  EXPECT_EQ(Read("/DEFAULT_GROUP/shared"), "text");
  Migrate(Export(part) + "--delete-missing");
  EXPECT_EQ(Read("/DEFAULT_GROUP/shared"), "404");
  EXPECT_EQ(Read("7c1f/DEFAULT_GROUP/orders.v2.yaml"), "a: 2");
  Migrate(Export(first));
  EXPECT_EQ(Read("/DEFAULT_GROUP/shared"), "text");

  const std::string bindings = Bindings();
  EXPECT_THAT(Refused(Export({{"notes.txt", "a"}})), HasSubstr("no entry GROUP/DATAID"));
  EXPECT_THAT(Refused(Export({{"g/a", "a"}, {".metadata.yml", "a: ["}})),
              HasSubstr(".metadata.yml"));
  EXPECT_THAT(Refused(Export({{"g/a", "a"}, {"g/gbk", "\xB6\xA9"}})),
              AllOf(HasSubstr("\"gbk\" of group"), HasSubstr("line 1 is not UTF-8"),
                    Not(HasSubstr("--encoding"))));
  WriteFile("export.zip", "not a zip file");
  EXPECT_THAT(Refused("export.zip --tenant public"), Not(HasSubstr("Apollo")));
  EXPECT_EQ(Bindings(), bindings);

  std::string keys;
  for (int i = 0; i < 100; ++i) absl::StrAppend(&keys, "key", i, "=value\n");
  Migrate(Export({{"g/many.properties", keys}}) + "--open-publishing");
  EXPECT_THAT(Refused(Export({{"g/many.properties", "a=1"}})), HasSubstr("--force allows"));
  EXPECT_THAT(Migrate("export.zip --tenant public --sign-in on --force"),
              AllOf(HasSubstr("\"public:*:config/*\"; `serin nacos user delete dev --anonymous`"),
                    HasSubstr("default_group, g, orders; `serin app close APP/dev`"),
                    Not(HasSubstr("nothing is opened"))));
  EXPECT_THAT(Shell("serin nacos binding set dev --group x --app nope"), HasSubstr("no app nope"));
}

TEST_F(NacosFromExportTest, NoTwoNamesMeetAndNoTextLosesAnything) {
  Release({{"own", "value"}});
  In(app()).CreatePublicNamespace("common.yaml");
  const ZipEntries configs{{"g/App.yaml", "a: 1"},
                           {"g/app.yaml", "a: 2"},
                           {"G/app.yaml", "a: 3"},
                           {"g/x", "4"},
                           {"g/x.txt", "5"},
                           {"g/x.yaml", "a: 6"},
                           {"g/x.yaml.properties", "a=7\n"},
                           {"g/com.example.Orders:1.0::provider", "8"},
                           {"g:1/.hidden", "9"},
                           {"g/common.yaml", "a: 10"},
                           {"g/broken.yaml", "a: ["},
                           {"g/marked.yaml", "\uFEFFa: 1\r\n"},
                           {"g/escape.properties", "path=C:\\users\n"},
                           {"g/pattern.properties", "re=^\\d+\\.\\d+$\n"},
                           {"g/twice.properties", "a=1\na=2\n"},
                           {"g/comments.properties", "# a=1\n"},
                           {"g/yaml.properties", "a:\n  b: 1\n"},
                           {"g/documents.properties", "a=1\n#---\nb=2\n"},
                           {"g/marked.properties", "\uFEFFa=1\n"},
                           {"g/exact.properties", "# why\na = 1"},
                           {app() + "/application.properties", "from=nacos\n"}};
  const std::string options = Export(configs) + "--as-text 'g/exact.*'";
  EXPECT_THAT(Migrate(options), AllOf(HasSubstr("since Serin has an app " + app()),
                                      HasSubstr("broken.yaml is not valid YAML"),
                                      HasSubstr("escape.properties.txt: it does not parse")));
  for (const auto& [name, text] : configs) EXPECT_EQ(Read("/" + name), text) << name;
  EXPECT_EQ(Verify(options).exit_code, 0);
  EXPECT_EQ(Resolved(), (Values{{"own", "value"}}));
  EXPECT_FALSE(ServedBy(replica(), LatestRevision()).ok());

  const std::string bindings = Bindings();
  EXPECT_THAT(Migrate(Export(configs)), HasSubstr("There is nothing to change."));
  EXPECT_EQ(Bindings(), bindings);
  // As if a client's publish had taken the place since the plan was made.
  EXPECT_THAT(Try<v1::ImportDataRequest>(R"(
    nacos_bindings { parent: 'envs/dev' binding {
      source { group: 'late' data_id: 'x' } app: 'G' cluster: 'default' namespace: 'app.yaml' } }
    namespaces { draft { name: 'apps/G/envs/dev/clusters/default/namespaces/app.yaml' }
      served { versions { entries { key: 'content' value: 'late' } } } })"),
              FailsWith(reasons::kAlreadyExists));
  EXPECT_EQ(Read("/G/app.yaml"), "a: 3");
  // Apps are shared by the environments, and those from Nacos are known for that in each.
  Shell("serin migrate nacos --env prod " + options);
  EXPECT_EQ(Shell("serin nacos binding list prod --json"), bindings);

  // An app of Serin's own takes a group only when asked to, and is not opened.
  EXPECT_THAT(
      Migrate(Export({{"mine/application.properties", "b=1\n"}}) + "--group mine=" + app()),
      AllOf(HasSubstr("can do so with all that " + app()), HasSubstr("/dev is not opened")));
  EXPECT_EQ(Read("/mine/application.properties"), "403");
  EXPECT_EQ(Resolved(), (Values{{"own", "value"}}));

  // Configs are split into an empty app at once, and into any other only when it is shared.
  Shell(
      "for app in empty drafted keyed; do serin app create $app; done; "
      "serin set drafted/dev own=1; serin key create keyed/dev");
  const std::string split =
      Export({{"s/a", "a"}, {"s/b", "b"}, {"s/c.properties", "# \\d\nc=\\:\\\\d"}}) +
      "--split s/a=empty --split s/b=drafted ";
  EXPECT_THAT(Refused(split), HasSubstr("drafted has drafts of its own"));
  EXPECT_THAT(Refused(split + "--share drafted --split 's/*=keyed'"), HasSubstr("--share keyed"));
  EXPECT_THAT(Migrate(split + "--share drafted"),
              AllOf(HasSubstr("can register in its services"),
                    HasSubstr("drafted/dev is not opened"), Not(HasSubstr("is kept as a text"))));
  EXPECT_THAT(Migrate(split), HasSubstr("There is nothing to change."));
  EXPECT_EQ(Read("/s/a"), "a");
  EXPECT_EQ(Read("/s/b"), "403");
  EXPECT_THAT(Migrate(Export({{"drafted/x", "x"}})), HasSubstr("goes to the app drafted-"));
}

}  // namespace
}  // namespace serin::test
