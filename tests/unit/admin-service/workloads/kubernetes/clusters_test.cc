#include "admin-service/workloads/kubernetes/clusters.h"

#include "common/base/files.h"
#include "tests/support/status_matchers.h"

namespace serin::admin::kube {
namespace {

using test::FailsWith;
using test::Must;

class KubeconfigTest : public ::testing::Test {
 protected:
  void Write(const std::string& name, const std::string& text) const {
    Must(files::WritePrivateFile(folder_.path() / name, text));
  }

  absl::StatusOr<Access> AccessWith(const std::string& cluster, const std::string& user) const {
    Write("config", absl::StrCat("contexts: [{name: main, context: {cluster: c, user: u}}]\n",
                                 "clusters: [{name: c, cluster: {", cluster, "}}]\n",
                                 "users: [{name: u, user: {", user, "}}]\n"));
    return clusters_.Find("main");
  }

  const files::TemporaryDirectory folder_ = Must(files::TemporaryDirectory::Make("kubeconfig"));
  const Clusters clusters_{{.kubeconfig = folder_.path() / "config"}};
  const std::string server_ = "server: 'https://127.0.0.1:6443/'";
};

TEST_F(KubeconfigTest, FilesAreFoundBesideItAndReadAnewEachTime) {
  Write("ca.crt", "an authority");
  Write("token", "first\r\n");
  const Access access =
      Must(AccessWith(server_ + ", certificate-authority: ca.crt", "tokenFile: token"));
  EXPECT_EQ(access.server, "https://127.0.0.1:6443");
  EXPECT_EQ(access.tls.authorities, "an authority");
  EXPECT_FALSE(access.tls.skip_verification);
  EXPECT_EQ(access.token, "first");

  Write("token", "second");
  EXPECT_EQ(Must(clusters_.Find("main")).token, "second");
  EXPECT_EQ(Must(clusters_.List()).default_id, "main");
}

TEST_F(KubeconfigTest, WhatCannotBeUsedIsNamedAndNoCredentialIsQuoted) {
  const std::vector<std::array<std::string, 3>> cases{
      {server_, "exec: {command: hush}", "`exec`"},
      {server_, "username: a, password: hush", "`username`"},
      {server_, R"(token: "hush\nX-Header: 1")", "not one word"},
      {server_, "client-key-data: 'hush!'", "client-key-data is not base64"},
      {server_, "tokenFile: absent", "absent"},
      {server_ + ", proxy-url: 'http://a:hush@127.0.0.1'", "token: hush", "proxy-url"},
      {"server: 'http://127.0.0.1'", "token: hush", "not an https URL"}};
  for (const auto& [cluster, user, cause] : cases) {
    const absl::Status refusal = AccessWith(cluster, user).status();
    EXPECT_THAT(refusal, FailsWith(reasons::kClusterRefused, cause));
    EXPECT_THAT(refusal.ToString(), ::testing::Not(::testing::HasSubstr("hush")));
  }
  EXPECT_THAT(clusters_.Find("other"), FailsWith(reasons::kClusterRefused, "knows no"));
}

}  // namespace
}  // namespace serin::admin::kube
