#include "admin-service/workloads/spec/manifest.h"

#include "tests/support/status_matchers.h"

namespace serin::admin::workloads {
namespace {

using test::FailsWith;
using test::Must;
using ::testing::ElementsAre;

constexpr const char* kPodSpec = "{containers: [{name: web, image: 'shop:1'}]}";

absl::StatusOr<Json> WithImagesIn(const std::string& pod, const std::vector<std::string>& images) {
  return WithImages(Must(ReadManifest(pod)).manifest, "shop", {images.begin(), images.end()});
}

TEST(ManifestTest, EveryWayToWriteAPodTemplateMeansTheSame) {
  const std::string pod = absl::StrCat("{spec: ", kPodSpec, "}");
  const std::string deployment = "{kind: Deployment, spec: {template: " + pod + "}}";
  const Json expected = Must(ReadManifest(kPodSpec)).manifest;
  ASSERT_THAT(ImagesIn(expected), ElementsAre("shop:1"));

  for (const std::string& text :
       {pod, "template: " + pod, absl::StrCat("kind: Pod\nstatus: {}\nspec: ", kPodSpec),
        "kind: PodTemplate\ntemplate: " + pod, deployment, "kind: Service\n---\n" + deployment,
        "kind: List\nitems: [" + deployment + "]"}) {
    EXPECT_EQ(Must(ReadManifest(text)).manifest, expected) << text;
  }
}

TEST(ManifestTest, WhatKubectlGetAddsIsLeftOut) {
  const ManifestFile file = Must(ReadManifest(absl::StrCat(R"(
kind: Deployment
metadata:
  name: web
  resourceVersion: "7"
  labels: {team: retail, version: v3}
  annotations: {deployment.kubernetes.io/revision: "4", serin/owner: other}
status: {replicas: 3}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template: {spec: )",
                                                           kPodSpec, "}")));

  EXPECT_EQ(file.name, "web");
  EXPECT_EQ(file.replicas, 3);
  EXPECT_EQ(file.manifest.at("metadata"), (Json{{"labels", {{"team", "retail"}}}}));
  EXPECT_EQ(file.manifest.at("spec").size(), 1);
}

TEST(ManifestTest, APodSavedFromAClusterLeavesItsNode) {
  const ManifestFile file = Must(ReadManifest(
      "{kind: Pod, metadata: {uid: a1}, spec: {nodeName: n1, containers: [{name: web}]}}"));

  EXPECT_TRUE(kube::At(file.manifest, "spec.template.spec.nodeName").is_null());
  EXPECT_THAT(file.warnings, ElementsAre(::testing::HasSubstr("saved from a cluster")));
}

TEST(ManifestTest, AMistakeIsNamed) {
  const std::string pod = absl::StrCat("spec: ", kPodSpec, "\n");
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"just words", "expected a pod template"},
      {"[1, 2]", "expected a pod template"},
      {"# nothing", "but has 0"},
      {"kind: StatefulSet\nmetadata: {name: db}", "StatefulSet db"},
      {pod + "---\n" + pod, "but has 2"},
      {pod + "volumes: []", R"(no field "volumes")"},
      {pod + "metadata: {labels: {new: yes}}", R"("new" must be text)"},
      {"containers: [{image: a}]", "each with a name"},
      {"containers: [{name: a, env: [{name: PORT, value: 80}]}]", R"("PORT" must be text)"},
      {"replica: 2\ntemplate:\n  " + pod, R"(no field "replica")"},
      {"replicas: two\ntemplate:\n  " + pod, "whole number"}};
  for (const auto& [text, cause] : mistakes) {
    EXPECT_THAT(ReadManifest(text), FailsWith(reasons::kInvalidManifest, cause)) << text;
  }
}

TEST(ManifestTest, AnImageGoesToTheContainerThatIsMeantOrIsRefused) {
  const std::string two = "containers: [{name: proxy, image: a}, {name: shop, image: b}]";
  EXPECT_THAT(ImagesIn(Must(WithImagesIn(two, {"c"}))), ElementsAre("a", "c"));
  EXPECT_THAT(ImagesIn(Must(WithImagesIn(two, {"proxy=c"}))), ElementsAre("c", "b"));
  EXPECT_THAT(WithImagesIn(two, {"other=c"}), FailsWith(reasons::kInvalidField, R"("proxy")"));
  EXPECT_THAT(WithImagesIn("containers: [{name: a, image: a}, {name: b, image: b}]", {"c"}),
              FailsWith(reasons::kInvalidField, "CONTAINER=IMAGE"));
  EXPECT_THAT(WithImagesIn("containers: [{name: a}]", {}),
              FailsWith(reasons::kInvalidManifest, "has no image"));
}

}  // namespace
}  // namespace serin::admin::workloads
