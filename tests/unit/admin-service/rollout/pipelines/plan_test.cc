#include "admin-service/rollout/pipelines/plan.h"

#include "absl/strings/str_join.h"

#include "common/model/limits.h"
#include "tests/unit/admin-service/rollout/pipelines/reading.h"

namespace serin::test {
namespace {

// Each stage as "id:kind<requisites".
std::string GraphOf(const absl::StatusOr<admin::Plan>& plan) {
  Must(plan.status());
  return absl::StrJoin(plan->stages, " ", [](std::string* out, const admin::PlannedStage& stage) {
    absl::StrAppend(out, stage.links.ref_id, ":", stage.kind, "<",
                    absl::StrJoin(stage.links.requisites, ","));
  });
}

std::string Copies(size_t count, const std::string& text, const std::string& separator = ", ") {
  return absl::StrJoin(std::vector<std::string>(count, text), separator);
}

TEST(PlanTest, StagesWithoutIdsRunInOrder) {
  EXPECT_EQ(GraphOf(PlanOnSaving("stages: [type: echo, type: approval, type: promote]")),
            "1:echo< 2:manualJudgment<1 3:promote<2");
}

TEST(PlanTest, ASpinnakerFileReadsAsJsonOrYamlWithAnyLineEndsAndAByteOrderMark) {
  const std::vector<std::string> lines{
      R"({"application": "shop", "name": "release", "stages": [)",
      R"(  {"refId": "join", "type": "echo", "requisiteStageRefIds": ["1", 2]},)",
      R"(  {"refId": "1", "type": "wait", "waitTime": 30, "requisiteStageRefIds": []},)",
      R"(  {"refId": 2, "type": "signOff", "alias": "manualJudgment", "stageTimeoutMs": 1500}]})"};
  for (const v1::Format format : {v1::FORMAT_JSON, v1::FORMAT_YAML}) {
    for (const std::string& text :
         {absl::StrJoin(lines, "\n"), "\uFEFF" + absl::StrJoin(lines, "\r\n") + "\r\n"}) {
      const auto plan = PlanOnSaving(text, format);
      ASSERT_EQ(GraphOf(plan), "join:echo<1,2 1:wait< 2:manualJudgment<");
      EXPECT_EQ(plan->stages[2].display_name, "signOff");
      EXPECT_EQ(plan->stages[2].timeout, absl::Milliseconds(1500));
    }
  }
  EXPECT_EQ(GraphOf(PlanOnSaving("\uFEFF---\r\nstages:\r\n- type: echo\r\n---\r\n")), "1:echo<");
}

TEST(PlanTest, SpinnakersFlagsMeanWhatOnFailureDoes) {
  const auto choice = [](const std::string& fields) {
    return Must(PlanOnSaving("stages: [{type: echo, " + fields + "}]")).stages[0].on_failure;
  };
  EXPECT_EQ(choice("name: default"), internal::v1::ON_FAILURE_HALT);
  for (const char* fields :
       {"onFailure: halt", "failPipeline: true", "completeOtherBranchesThenFail: true"}) {
    EXPECT_EQ(choice(fields), internal::v1::ON_FAILURE_HALT) << fields;
  }
  for (const char* fields : {"onFailure: haltBranch", "failPipeline: false"}) {
    EXPECT_EQ(choice(fields), internal::v1::ON_FAILURE_HALT_BRANCH) << fields;
  }
  for (const char* fields : {"onFailure: haltBranchThenFail",
                             "failPipeline: false, completeOtherBranchesThenFail: true"}) {
    EXPECT_EQ(choice(fields), internal::v1::ON_FAILURE_HALT_BRANCH_THEN_FAIL) << fields;
  }
  for (const char* fields : {"onFailure: ignore", "continuePipeline: true",
                             "continuePipeline: true, failPipeline: false"}) {
    EXPECT_EQ(choice(fields), internal::v1::ON_FAILURE_IGNORE) << fields;
  }
}

TEST(PlanTest, AMistakeIsRefusedOnSavingAndSaysWhereAndWhat) {
  for (const auto& [stages, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "at least one stage"},
           {"type: echo, type: deploy",
            R"(stage 2: there is no stage type "deploy"; the known types are canaryWeight, )"
            "deployCanary, echo, grayRelease, healthGate, instanceWeight, manualJudgment, promote, "
            "ratify, retract, wait, webhook"},
           {"name: nameless", "type is missing"},
           {"wait", "type is missing"},
           {"{type: echo, refId: a, requisiteStageRefIds: [a]}", R"(cycle: "a" waits for "a")"},
           {"{type: echo, refId: in, requisiteStageRefIds: a},"
            "{type: echo, refId: a, requisiteStageRefIds: b},"
            "{type: echo, refId: b, requisiteStageRefIds: a}",
            R"(cycle: "a" waits for "b" waits for "a")"},
           {"{type: echo, refId: a, requisiteStageRefIds: [b]}", R"(waits for "b", but no stage)"},
           {"{type: echo, refId: a}, {type: echo, refId: a}", R"(two stages have the refId "a")"},
           {"{type: echo, refId: a}, {type: echo}", "stage 2 has no refId"},
           {"type: wait", "stage 1 (wait): waitTime is missing"},
           {"{type: wait, waittime: 5}", R"(there is no field "waittime", only)"},
           {"{type: wait, waitTime: soon}", R"(waitTime is "soon", but must be a time)"},
           {"{type: wait, waitTime: -1}", "must be a time"},
           {"{type: wait, waitTime: 91d}", "up to 90d"},
           {"{type: wait, waitTime: nan}", "must be a time"},
           {"{type: wait, waitTime: [5]}", "must be a single value"},
           {"{type: echo, timeout: 0}", "timeout must be above 0"},
           {"{type: echo, timeout: 1, stageTimeoutMs: 1}", "use one of them"},
           {"{type: echo, onFailure: panic}", "one of halt, haltBranch"},
           {"{type: echo, onFailure: halt, failPipeline: true}", "one way or the other"},
           {"{type: promote, force: maybe}", "true or false"},
           {"{type: gray, percent: 101}", "a number from"},
           {"{type: gray, labels: []}", "it needs a percent"},
           {"type: promote, {type: gray, percent: 5}", "(grayRelease) needs the branch"},
           {"type: promote, type: echo, type: promote", "may have ended by then"},
           {"{type: gray, percent: 5, refId: a}, {type: promote, refId: b}", "needs the branch"},
           {"type: webhook", "endpoint is missing"},
           {"{type: webhook, url: 'http://127.0.0.1/'}", "cannot give a url"},
           {"{type: canaryWeight}", "weight"},
           {"{type: canaryWeight, weight: 101}", "from 0 to 100"},
           {"{type: deployCanary, header: x-try}", "NAME=VALUE"},
           {"{type: deployCanary, manifest: 'kind: Job'}", "one pod template"},
           {"{type: retract, workload: a_b}", "not a valid workload name"},
           {"{type: healthGate, url: 'http://127.0.0.1/'}", "cannot give a url"},
           {R"({type: echo, message: "a\0b"})", "message: there is a NUL character"},
           {"{type: echo, message: '${1 + 1}'}", R"("${1 + 1}" is not one of ${app})"},
           {"{type: echo, message: '${app'}", "write $${ for a plain ${"}}) {
    EXPECT_THAT(PlanOnSaving("stages: [" + stages + "]"),
                FailsWith(reasons::kInvalidPipeline, message));
  }
  EXPECT_THAT(PlanOnSaving("stage: [type: echo]"),
              FailsWith(reasons::kInvalidPipeline, R"(no field "stage")"));
  EXPECT_THAT(PlanOnSaving("- type: echo"), FailsWith(reasons::kInvalidPipeline, "a mapping"));
}

TEST(PlanTest, ATextThatIsNotExactlyOneDocumentIsRefused) {
  for (const char* text : {"", "# nothing", "stages: [", "a: 1\n---\nb: 2", "a: 1\na: 2"}) {
    EXPECT_THAT(PlanOnSaving(text), FailsWith(reasons::kSyntaxError)) << text;
  }
  for (const char* text : {"", "null", "stages: []", R"({"stages": [], "stages": []})"}) {
    EXPECT_THAT(PlanOnSaving(text, v1::FORMAT_JSON), FailsWith(reasons::kSyntaxError)) << text;
  }
  EXPECT_THAT(PlanOnSaving("<a/>", v1::FORMAT_XML), FailsWith(reasons::kInvalidField, "YAML"));
}

TEST(PlanTest, APayloadKeepsItsTypesAndPlaceholdersStayInsideStrings) {
  const admin::Plan plan = Must(PlanOnStarting(R"(
    parameterConfig: [{name: n, default: 5}]
    stages:
      - type: echo
        payload:
          list: [1, -2.5e3, true, null, "1", 'true', 010, yes, "", {}]
          n: ${parameters.n}
          about: ${ app }/${env} ${target} ${rollout} $${app})"));

  EXPECT_EQ(EchoIn(plan).payload,
            R"({"list":[1,-2.5e3,true,null,"1","true","010","yes","",{}],"n":"5",)"
            R"("about":"shop/prod shop/prod apps/shop/envs/prod/rollouts/7 ${app}"})");
}

TEST(PlanLimitsTest, EachLimitHoldsAndIsNamed) {
  const auto with_stages = [](size_t count) {
    return PlanOnSaving("stages: [" + Copies(count, "type: echo") + "]");
  };
  EXPECT_THAT(with_stages(limits::kStagesPerPipeline), IsOk());
  EXPECT_THAT(with_stages(limits::kStagesPerPipeline + 1),
              FailsWith(reasons::kLimitExceeded, "200"));
  EXPECT_THAT(PlanOnSaving("stages: [type: echo] #" + std::string(limits::kPipelineBytes, 'x')),
              FailsWith(reasons::kLimitExceeded, "the pipeline"));
  EXPECT_THAT(
      PlanOnSaving("stages: [type: echo]\nparameterConfig: [" + Copies(101, "name: p") + "]"),
      FailsWith(reasons::kLimitExceeded, "parameters"));
  EXPECT_THAT(PlanOnSaving("stages: " + std::string(100'000, '[')),
              FailsWith(reasons::kLimitExceeded));
}

// Each is a few kilobytes that stand for tens of megabytes or more.
TEST(PlanLimitsTest, AliasesAndParametersCannotInflateAPipeline) {
  const std::string parameter =
      "parameterConfig: [{name: p, default: " + std::string(4000, 'x') + "}]\n";
  const std::string large = "'" + Copies(60, "${parameters.p}") + "'";
  const auto many_stages = [&](const std::string& stage) {
    return PlanOnSaving(parameter + "stages: [&s " + stage + ", " + Copies(199, "*s") + "]");
  };
  const auto too_long = FailsWith(reasons::kInvalidPipeline, "longer than");

  EXPECT_THAT(PlanOnSaving(parameter + "stages: [{type: echo, payload: " + large + "}]"), IsOk());
  EXPECT_THAT(many_stages("{type: echo, payload: " + large + "}"), too_long);
  EXPECT_THAT(many_stages("{type: echo, payload: {? " + std::string(100'000, 'k') + " : 1}}"),
              too_long);
  EXPECT_THAT(PlanOnSaving(parameter + "stages: [{type: gray, labels: [&l " + large + ", " +
                           Copies(10'000, "*l") + "]}]"),
              too_long);
  EXPECT_THAT(
      PlanOnSaving("stages: [{type: echo, payload: \"" + Copies(50'000, "\\a", "") + "\"}]"),
      FailsWith(reasons::kInvalidPipeline, "as JSON"));
}

}  // namespace
}  // namespace serin::test
