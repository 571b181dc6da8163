#include "common/model/nacos/text.h"

#include <gmock/gmock.h>

#include "common/model/formats/sections.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

// Clients hash the text, so a change to it would make every one of them reload.
TEST(NacosTextTest, ThePropertiesTextAndItsMd5NeverChange) {
  const Content content{{"b", "2"}, {"gone", std::nullopt}, {"a b", "x\ny"}, {"name", "值"}};
  const std::string text = nacos::TextOf(Format::kProperties, RefsTo(content));
  EXPECT_EQ(text, "b=2\na\\ b=x\\ny\nname=值\n");
  EXPECT_EQ(nacos::Md5Of(text), "313d31cc325427f68c91e083915fd5f8");
}

TEST(NacosTextTest, ProfilesStayInTheirSections) {
  const std::string text = "a=1\n#---\nspring.config.activate.on-profile=prod\na=2\n";
  const ParsedProperties parsed = Must(ParseSections(text));
  Content content;
  for (const Property& one : parsed.properties.entries) content.push_back({one.key, one.value});
  EXPECT_EQ(nacos::TextOf(Format::kProperties, RefsTo(content)), text);
}

TEST(NacosTextTest, AFileIsAsItWasWrittenAndABlankOneIsMissing) {
  const Content file{{std::string(kContentKey), "a:  1 # one\r\n"}};
  const Content blank{{std::string(kContentKey), " \n"}};
  EXPECT_EQ(nacos::TextOf(Format::kYaml, RefsTo(file)), "a:  1 # one\r\n");
  EXPECT_EQ(nacos::TextOf(Format::kYaml, RefsTo(blank)), "");
  EXPECT_EQ(nacos::TextOf(Format::kProperties, {}), "");
  EXPECT_EQ(nacos::Md5Of(""), "");
}

}  // namespace
}  // namespace serin::test
