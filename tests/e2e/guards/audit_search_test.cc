#include "tests/e2e/guards/guard_test.h"

namespace serin::test {
namespace {

using AuditSearchTest = GuardTest;

std::vector<std::string> MethodsOf(const std::vector<v1::AuditEvent>& events) {
  std::vector<std::string> methods;
  methods.reserve(events.size());
  for (const v1::AuditEvent& event : events) {
    methods.push_back(event.method().substr(event.method().rfind('.') + 1));
  }
  return methods;
}

TEST_F(AuditSearchTest, EventsAreFoundByActorResourceAndTime) {
  const Operator editor = User(v1::ROLE_EDITOR);
  editor.Set({{"pool", "8"}});
  Publish();
  editor.Set({{"pool", "4"}}, "prod");
  // Its name begins with this app's.
  In(app() + "-2").CreateApp();
  const std::string published = "{ " + Audited().at(1).time().ShortDebugString() + " }";

  EXPECT_THAT(MethodsOf(Audited("actor: '" + NameOf(editor) + "'")),
              ElementsAre("EditDraft", "EditDraft"));
  EXPECT_THAT(MethodsOf(Audited("start_time " + published)), ElementsAre("EditDraft", "Publish"));
  EXPECT_THAT(MethodsOf(Audited("end_time " + published)),
              ElementsAre("EditDraft", "GrantRole", "CreateApp"));
  EXPECT_THAT(Json("serin audit list shop/DEV --since 1h --json"), SizeIs(2));
  EXPECT_THAT(Json("serin audit list shop/dev --until 1h --json"), IsEmpty());
}

TEST_F(AuditSearchTest, RefusalsOfThePortalAndOfTheGuardsAreThereButNotMistakes) {
  const Operator editor = User(v1::ROLE_EDITOR);
  Freeze();
  EXPECT_THAT(editor.Try<v1::PublishRequest>("name: '$ns'"), Not(IsOk()));
  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns'"), Not(IsOk()));
  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns' etag: 'old'"), Not(IsOk()));

  const std::vector<v1::AuditEvent> refusals = Audited("kind: KIND_REFUSAL");
  ASSERT_THAT(refusals, SizeIs(2));
  EXPECT_THAT(refusals[0].message(), HasSubstr("frozen"));
  EXPECT_EQ(refusals[1].actor(), NameOf(editor));
  EXPECT_EQ(refusals[1].resource(), Name());
}

TEST_F(AuditSearchTest, TheTrailOutlivesItsAppButIsNotForALaterOwnerOfTheName) {
  const Operator owner = User(v1::ROLE_OWNER);
  const auto seen_by = [](const Operator& user) {
    return Must(user.Call<v1::ListAuditEventsResponse, v1::ListAuditEventsRequest>(
                    "resource: '$ns'"))
        .events_size();
  };
  Set({{"pool", "8"}});
  owner.Set({{"pool", "16"}});
  const std::string event = absl::StrCat(Audited().at(0).id());
  EXPECT_EQ(seen_by(owner), 2);
  EXPECT_EQ(seen_by(User(v1::ROLE_RELEASER)), 0);

  const std::string name = NameOf(owner);
  Must(Try<v1::DeleteUserRequest>("name: '" + name + "'"));
  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true"));
  CreateApp();

  const nlohmann::json shown = Json("serin audit show --json " + event);
  EXPECT_EQ(shown.at("actor"), name);
  EXPECT_EQ(shown.at("changes").at(0).at("oldValue"), "8");
  const Operator later = User(v1::ROLE_OWNER);
  EXPECT_EQ(seen_by(later), 0);
  EXPECT_THAT(later.Try<v1::GetAuditEventRequest>("id: " + event), FailsWith(reasons::kNotFound));
}

TEST_F(AuditSearchTest, NorIsItForTheOwnerOfALaterClusterOrNamespaceOfTheName) {
  const auto create = [this] {
    CreateCluster("eu");
    CreateNamespace("db");
  };
  const auto edits_seen_by = [this](const Operator& user, const std::string& place) {
    const auto page = Must(user.Call<v1::ListAuditEventsResponse, v1::ListAuditEventsRequest>(
        "resource: '" + Name(place) + "'"));
    return std::ranges::count(page.events(), "serin.v1.DraftService.EditDraft",
                              &v1::AuditEvent::method);
  };
  const auto places = {"dev/eu", "dev/default/db"};
  create();
  for (const char* place : places) Set({{"pool", "8"}}, place);
  Out("serin cluster delete shop/dev eu; serin namespace delete shop db");
  create();

  for (const char* place : places) {
    Set({{"pool", "16"}}, place);
    EXPECT_EQ(edits_seen_by(User(v1::ROLE_OWNER, Name(place)), place), 1) << place;
    EXPECT_EQ(edits_seen_by(User(v1::ROLE_OWNER), place), 2) << place;
  }
}

}  // namespace
}  // namespace serin::test
