#pragma once

#include <string>

#include "absl/strings/str_replace.h"

#include "tests/e2e/core/curl.h"
#include "tests/e2e/guards/guard_test.h"

namespace serin::test {

// Whether `actual` has all that `expected` has. Lists must be equally long.
// NOLINTNEXTLINE(misc-no-recursion): as deep as a test's own text.
inline bool Includes(const nlohmann::json& actual, const nlohmann::json& expected) {
  if (!expected.is_structured()) return actual == expected;
  if (actual.type() != expected.type() || (expected.is_array() && actual.size() != expected.size()))
    return false;
  // NOLINTNEXTLINE(readability-use-anyofallof): items() makes no range.
  for (const auto& part : expected.items()) {
    const nlohmann::json::json_pointer place = nlohmann::json::json_pointer() / part.key();
    if (!actual.contains(place) || !Includes(actual.at(place), part.value())) return false;
  }
  return true;
}

// In paths and bodies, `shop` is the test's app, $C its default cluster in DEV, and $N the
// namespace `application` there. In a body, ' stands for ".
template <typename Base>
class WithOpenApi : public WithGuards<Base> {
 protected:
  std::string Expanded(const std::string& text) const {
    const std::string cluster = "envs/DEV/apps/shop/clusters/default";
    return this->ForThisApp(absl::StrReplaceAll(
        text, {{"$N", cluster + "/namespaces/application"}, {"$C", cluster}, {"'", "\""}}));
  }

  // `request` is like "GET $N/items", under /openapi/v1 unless its path begins with `/`.
  CurlAnswer Ask(const std::string& request, const std::string& body,
                 const std::string& token) const {
    const std::string path = Expanded(request.substr(request.find(' ') + 1));
    return AskWithCurl(this->portal(), {.path = path.front() == '/' ? path : "/openapi/v1/" + path,
                                        .body = Expanded(body),
                                        .method = request.substr(0, request.find(' ')),
                                        .content_type = "application/json;charset=UTF-8",
                                        .headers = {"Authorization: " + token}});
  }
  CurlAnswer Ask(const std::string& request, const std::string& body = "") const {
    return Ask(request, body, this->stack().token());
  }

  // The answer to a request that must succeed.
  nlohmann::json Answer(const std::string& request, const std::string& body = "") const {
    const CurlAnswer answer = Ask(request, body);
    if (answer.status != 200)
      throw std::runtime_error(request + " gave " + ::testing::PrintToString(answer));
    return answer.body.empty() ? nlohmann::json() : answer.json();
  }

  void ExpectIncludes(const nlohmann::json& actual, const std::string& expected) const {
    EXPECT_TRUE(Includes(actual, nlohmann::json::parse(Expanded(expected))))
        << actual << "\nlacks some of\n"
        << expected;
  }
};

using ApolloMoveTest = WithOpenApi<StackTest>;

}  // namespace serin::test
