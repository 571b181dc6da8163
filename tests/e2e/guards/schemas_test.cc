#include "tests/e2e/guards/guard_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

class SchemaTest : public GuardTest {
 protected:
  absl::Status TryPublish(const std::string& place = "", const std::string& more = "") const {
    return Try<v1::PublishRequest>("name: '" + Name(place) + "' " + more);
  }

  static auto Breaks(const std::string& key, const std::string& rule) {
    return FailsWith(reasons::kSchemaViolation,
                     absl::StrCat("\"", key, "\" breaks the schema's rule `", rule, "`"));
  }

  static Values Numbered(int count) {
    Values values;
    for (int i = 0; i < count; ++i) values[absl::StrCat("k", i)] = "v";
    return values;
  }
};

TEST_F(SchemaTest, AFailureNamesTheKeyAndTheRuleInEachFormat) {
  Must(TrySchema(R"({"properties": {"db.pool": {"type": "integer"}}})"));
  Set({{"db.pool", "many"}});
  EXPECT_THAT(TryPublish(), Breaks("db.pool", R"(type: "integer")"));
  EXPECT_THAT(TryPublish().ToString(), Not(HasSubstr("many")));
  Release({{"db.pool", "8"}});

  for (const std::string ns : {"db.yaml", "db.json"}) {
    CreateNamespace(ns);
    Must(TrySchema("properties: {hosts: {items: {required: [port]}}}", ns));
    Import(R"({"hosts": [{"port": 1}, {}]})", "dev/default/" + ns);
    EXPECT_THAT(TryPublish("dev/default/" + ns), Breaks("hosts[1].port", "required"));
  }
}

TEST_F(SchemaTest, ItIsAboutWhatClientsOfABranchAreServed) {
  Must(TrySchema(R"({"required": ["host"], "dependentRequired": {"tls": ["cert"]}})"));
  Release({{"host", "a"}, {"cert", "c"}});
  StartGray({{"tls", "on"}}, "labels: 'canary'");

  Unset("host", "@gray");
  EXPECT_THAT(TryPublish("@gray"), Breaks("host", "required"));

  // The parent alone would fit.
  Unset("cert");
  EXPECT_THAT(TryPublish(), AllOf(Breaks("cert", R"(required with "tls")"),
                                  FailsWith(reasons::kSchemaViolation, "@")));
  Abandon();
  EXPECT_THAT(TryPublish(), IsOk());
}

TEST_F(SchemaTest, APublicNamespacesSchemaHoldsInOtherAppsOverrides) {
  const std::string place = "dev/default/" + app();
  CreatePublicNamespace(app());
  Must(TrySchema("required: [host]\nproperties: {pool: {maximum: 10}}", app()));
  Release({{"host", "a"}}, place);
  const Operator reader = NewApp();
  reader.CreateOverride(place);
  reader.Release({{"pool", "10"}}, place);

  reader.Set({{"pool", "11"}}, place);
  EXPECT_THAT(reader.Try<v1::PublishRequest>("name: '" + reader.Name(place) + "'"),
              Breaks("pool", "maximum: 10"));
}

TEST_F(SchemaTest, ANewSchemaMustFitWhatIsPublishedAndFetchesNothing) {
  const HttpReceiver server;
  Release({{"pool", "0"}}, "prod");

  EXPECT_THAT(TrySchema("properties: {pool: {minimum: 1}}"), Breaks("pool", "minimum: 1"));
  EXPECT_THAT(TrySchema("$ref: " + server.url("/schema.json")),
              FailsWith(reasons::kInvalidSchema, "nothing is fetched"));
  Must(TrySchema("$schema: " + server.url("/draft")));
  Release({{"pool", "1"}}, "prod");

  EXPECT_THAT(server.requests(), IsEmpty());
}

TEST_F(SchemaTest, AFileAsAWindowsEditorSavesItIsTheSameSchema) {
  WriteFile("schema.json",
            "\xEF\xBB\xBF{\r\n  \"required\": [\"pool\"],\r\n  \"requird\": []\r\n}\r\n");

  EXPECT_THAT(Notes("serin schema set shop application schema.json"),
              HasSubstr(R"(not checked: "requird")"));

  Set({{"timeout", "1"}});
  EXPECT_THAT(Attempt("serin schema check shop/dev").out,
              AllOf(HasSubstr("pool"), HasSubstr("required")));
  Out("serin schema delete shop application");
  Publish();
}

TEST_F(SchemaTest, EmptyingOrHalvingOrDoublingNeedsForce) {
  const auto try_keys = [&](int count) {
    Import(absl::StrJoin(Numbered(count), "\n", absl::PairFormatter("=")));
    return TryPublish("", "validate_only: true");
  };
  Release(Numbered(19));
  EXPECT_THAT(try_keys(0), FailsWith(reasons::kDrasticChange, "from 19 to 0 keys"));
  EXPECT_THAT(try_keys(1), IsOk());

  Release(Numbered(20));
  EXPECT_THAT(try_keys(10), IsOk());
  EXPECT_THAT(try_keys(40), IsOk());
  EXPECT_THAT(try_keys(41), FailsWith(reasons::kDrasticChange));
  EXPECT_THAT(try_keys(9), FailsWith(reasons::kDrasticChange));
  EXPECT_THAT(Refusal("serin publish shop/dev"), HasSubstr("--force"));
  Out("serin publish shop/dev --force; serin rollback shop/dev");
  EXPECT_THAT(Served(), SizeIs(20));
}

TEST_F(SchemaTest, ATruncatedFileNeedsForce) {
  CreateNamespace("notes.txt");
  const std::string place = "dev/default/notes.txt";
  Import(std::string(4000, 'x'), place);
  Publish(place);

  Import(std::string(1999, 'x'), place);
  EXPECT_THAT(TryPublish(place), FailsWith(reasons::kDrasticChange, "bytes"));
  EXPECT_THAT(TryPublish(place, "force: true"), IsOk());
}

}  // namespace
}  // namespace serin::test
