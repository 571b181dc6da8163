#include "config-service/protocols/apollo/cursors.h"

#include "absl/strings/str_join.h"

#include "tests/support/status_matchers.h"

namespace serin::config::apollo {
namespace {

std::string CursorsIn(absl::string_view text) {
  return absl::StrJoin(test::Must(ParseCursors(text)), " ",
                       [](std::string* out, const Cursor& cursor) {
                         absl::StrAppend(out, cursor.ns.str(), "=", cursor.revision);
                       });
}

TEST(ApolloCursorsTest, KeepTheClientsSpellingWithoutTheImpliedSuffix) {
  EXPECT_EQ(CursorsIn(R"([{"namespaceName":"App.Properties","notificationId":7},
                          {"namespaceName":"db.yaml","notificationId":"8"},
                          {"namespaceName":"zero","notificationId":0}, {"namespaceName":"none"}])"),
            "App=7 db.yaml=8 zero=-1 none=-1");
}

TEST(ApolloCursorsTest, OfDuplicatesTheLowestIdWinsAndThenTheLater) {
  EXPECT_EQ(
      CursorsIn(
          R"([{"namespaceName":"a","notificationId":1}, {"namespaceName":"A","notificationId":2},
                          {"namespaceName":"b","notificationId":3}, {"namespaceName":"B","notificationId":3}])"),
      "a=1 B=3");
}

TEST(ApolloCursorsTest, ANameThatCannotExistDoesNotSpoilTheOthers) {
  EXPECT_EQ(
      CursorsIn(R"([{"namespaceName":""}, {"namespaceName":"a b"}, {}, {"namespaceName":"c"}])"),
      "c=-1");
}

TEST(ApolloCursorsTest, MalformedTextIsRefused) {
  for (const std::string& text :
       std::vector<std::string>{"", "[", "[]", "{}", "[1]", R"([{"namespaceName":""}])",
                                R"([{"namespaceName":"a","notificationId":1.5}])",
                                R"([{"namespaceName":"a","notificationId":9223372036854775808}])",
                                std::string(30'000, '[') + std::string(30'000, ']')}) {
    EXPECT_THAT(ParseCursors(text).status(), test::FailsWith(reasons::kInvalidField))
        << text.substr(0, 80);
  }
}

TEST(ApolloCursorsTest, MessagesGiveTheirHighestIdOrNothing) {
  EXPECT_EQ(HighestIdInMessages(R"({"details":{"a+default+b":4,"c+default+b":42,"d":[]}})",
                                absl::UnixEpoch()),
            42);
  for (const char* text : {"", "{", "7", "{}", R"({"details":7})", R"({"details":{}})"}) {
    EXPECT_EQ(HighestIdInMessages(text, absl::UnixEpoch()), kNothingSeen) << text;
  }
}

}  // namespace
}  // namespace serin::config::apollo
