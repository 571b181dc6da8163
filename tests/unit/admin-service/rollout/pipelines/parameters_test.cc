#include "admin-service/rollout/pipelines/parameters.h"

#include "nlohmann/json.hpp"

#include "tests/unit/admin-service/rollout/pipelines/reading.h"

namespace serin::test {
namespace {

using admin::ParameterValues;

constexpr const char* kWithParameters = R"(
  parameterConfig:
    - {name: ticket}
    - {name: ring, default: canary, options: [canary, all]}
    - {name: note, default: none}
    - {name: extra, required: false}
  stages:
    - type: echo
      message: ${parameters.ticket}
      payload: {ticket: "<${parameters.ticket}>"})";

TEST(PipelineParametersTest, AGivenValueWinsEvenIfEmptyAndTheRestTakeTheirDefaults) {
  EXPECT_EQ(Must(PlanOnStarting(kWithParameters, {{"ticket", "7"}, {"note", ""}})).parameters,
            (ParameterValues{{"ticket", "7"}, {"ring", "canary"}, {"note", ""}, {"extra", ""}}));
}

TEST(PipelineParametersTest, AMissingUnknownOrUnlistedValueIsRefused) {
  const auto start = [](const ParameterValues& given) {
    return PlanOnStarting(kWithParameters, given);
  };
  EXPECT_THAT(start({}), FailsWith(reasons::kInvalidField, "ticket needs a value"));
  EXPECT_THAT(start({{"ticket", ""}}), FailsWith(reasons::kInvalidField, "ticket needs a value"));
  EXPECT_THAT(start({{"tikcet", "7"}}),
              FailsWith(reasons::kInvalidField, R"(no parameter "tikcet", only "ticket", "ring")"));
  EXPECT_THAT(start({{"ticket", "7"}, {"ring", "some"}}),
              FailsWith(reasons::kInvalidField, R"(one of "canary", "all")"));
  EXPECT_THAT(start({{"ticket", std::string(1, '\0')}}), FailsWith(reasons::kInvalidText, "NUL"));
  EXPECT_THAT(start({{"ticket", std::string(4097, 'x')}}), FailsWith(reasons::kLimitExceeded));
}

TEST(PipelineParametersTest, AValueStaysTextWhateverItLooksLike) {
  for (const std::string value :
       {R"(", "admin": true, "x": ")", "it's\r\n  - type: promote\n", "${parameters.note}", "$${",
        "${", "{a: [1, *b]} # c", "null", "42", "\\u0041", "中🙂\t\x01"}) {
    const admin::Plan plan = Must(PlanOnStarting(kWithParameters, {{"ticket", value}}));
    EXPECT_EQ(plan.stages.size(), 1);
    EXPECT_EQ(EchoIn(plan).message, value);
    EXPECT_EQ(nlohmann::json::parse(EchoIn(plan).payload),
              (nlohmann::json{{"ticket", "<" + value + ">"}}));
  }
}

TEST(PipelineParametersTest, AFieldThatNeedsAValueIsCheckedAtTheStartInstead) {
  for (const std::string declared : {"{name: p}", "{name: p, default: '', required: true}"}) {
    for (const std::string stage :
         {"type: wait, waitTime", "type: gray, percent", "type: echo, timeout",
          "type: echo, stageTimeoutMs", "type: healthGate, holdTimeout"}) {
      const std::string yaml = absl::StrCat("parameterConfig: [", declared, "]\nstages: [{", stage,
                                            ": '${parameters.p}'}]");
      SCOPED_TRACE(yaml);
      EXPECT_THAT(PlanOnSaving(yaml), IsOk());
      EXPECT_THAT(PlanOnStarting(yaml, {{"p", "5"}}), IsOk());
      EXPECT_THAT(PlanOnStarting(yaml, {{"p", "lots"}}),
                  FailsWith(reasons::kInvalidPipeline, R"(is "lots")"));
    }
  }
}

TEST(PipelineParametersTest, ABadDeclarationIsRefusedOnSaving) {
  for (const auto& [declared, message] : std::vector<std::pair<std::string, std::string>>{
           {"{name: 'a b'}", "name must be made of"},
           {"{name: a}, {name: a}", "two parameters are named a"},
           {"{name: a, default: x, options: [y]}", "not one of the options"},
           {"{name: a, defualt: x}", R"(no field "defualt")"},
           {"{name: a, default: soon}", R"(waitTime is "soon")"},
           {"{name: b}", R"("${parameters.a}" is not one of)"}}) {
    EXPECT_THAT(PlanOnSaving("parameterConfig: [" + declared +
                             "]\nstages: [{type: wait, waitTime: '${parameters.a}'}]"),
                FailsWith(reasons::kInvalidPipeline, message));
  }
}

}  // namespace
}  // namespace serin::test
