#include "config-service/protocols/apollo/signature.h"

#include "gtest/gtest.h"

#include "common/apollo/signature.h"

namespace serin::config::apollo {
namespace {

constexpr const char* kSigningSecret = "0123456789abcdef0123456789abcdef";

http::Request SignedRequest() {
  return {.target = "/configs/demo/default/application?ip=10.0.0.1",
          .headers = {{"timestamp", "1700000000000"},
                      {"authorization", "Apollo demo:ZSgv7CTQy6sMY8vblpKOLvyezuE="}}};
}

Signature ReceivedAfter(absl::Duration delay, const http::Request& request = SignedRequest()) {
  return {request, absl::FromUnixMillis(1700000000000) + delay, absl::Seconds(60)};
}

TEST(ApolloSignatureTest, GivesTheCheckValue) {
  EXPECT_EQ(serin::apollo::Sign(kSigningSecret, "1700000000000", SignedRequest().target),
            "ZSgv7CTQy6sMY8vblpKOLvyezuE=");
}

TEST(ApolloSignatureTest, CoversTheSecretAndTheTarget) {
  EXPECT_TRUE(ReceivedAfter({}).IsMadeWith(kSigningSecret));
  EXPECT_FALSE(ReceivedAfter({}).IsMadeWith("another secret"));
  http::Request altered = SignedRequest();
  altered.target += "&label=canary";
  EXPECT_FALSE(ReceivedAfter({}, altered).IsMadeWith(kSigningSecret));
}

TEST(ApolloSignatureTest, TheClocksMustDifferByLessThanTheSkew) {
  for (const int sign : {-1, 1}) {
    EXPECT_TRUE(ReceivedAfter(sign * absl::Milliseconds(59'999)).IsMadeWith(kSigningSecret));
    EXPECT_FALSE(ReceivedAfter(sign * absl::Seconds(60)).IsMadeWith(kSigningSecret));
  }
}

}  // namespace
}  // namespace serin::config::apollo
