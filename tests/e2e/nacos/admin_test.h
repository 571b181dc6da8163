#pragma once

#include <string>
#include <vector>

#include "absl/strings/escaping.h"

#include "common/secrets/key_file.h"
#include "common/secrets/nacos_token.h"
#include "serin/v1/nacos.pb.h"
#include "tests/e2e/guards/guard_test.h"

namespace serin::test {

// The token that a config replica of `env` would give a client who has signed in as `user`.
inline std::string SealedLogin(const stack::Stack& stack, const std::string& env,
                               const std::string& user, const std::string& password,
                               absl::Duration lifetime = absl::Hours(1)) {
  Must(secrets::UseKeyFile(stack.directory().path() / "secrets" / "secret-keys"));
  secrets::NacosToken token{.environment = Id(env)};
  token.login.set_kind(internal::v1::NacosLogin::KIND_NACOS_USER);
  token.login.set_name(user);
  token.login.set_secret(password);
  token.login.set_expire_seconds(absl::ToUnixSeconds(absl::Now() + lifetime));
  return Must(secrets::SealNacosToken(token));
}

// Calls NacosService in an environment of the test's own, which has its app's id and no replica. A
// `config` is a NacosName in text format.
class NacosAdminTest : public GuardTest {
 protected:
  void SetUp() override {
    GuardTest::SetUp();
    Out("serin env create shop");
  }

  void TearDown() override {
    Out("serin env update shop --required-approvals 0; serin env delete shop --force --yes");
    GuardTest::TearDown();
  }

  static constexpr const char* kParent = "parent: 'envs/$app' ";

  // The namespace of this test's app in its environment.
  std::string Place(const std::string& cluster_and_ns) const {
    return app() + "/" + cluster_and_ns;
  }

  absl::StatusOr<v1::NacosConfigChange> PublishAs(const Operator& caller, const std::string& config,
                                                  const std::string& content,
                                                  const std::string& cas_md5 = "") const {
    auto request = Request<v1::PublishNacosConfigRequest>(kParent + ("config { " + config + " }"));
    request.set_content(content);
    request.set_cas_md5(cas_md5);
    return caller.Call<v1::NacosConfigChange>(request);
  }

  // As the administrator. Returns the namespace's name.
  std::string PublishConfig(const std::string& config, const std::string& content) const {
    return Must(PublishAs(*this, config, content)).namespace_();
  }

  absl::StatusOr<v1::NacosConfigChange> RemoveAs(const Operator& caller,
                                                 const std::string& config) const {
    return caller.Call<v1::NacosConfigChange>(
        Request<v1::RemoveNacosConfigRequest>(kParent + ("config { " + config + " }")));
  }

  absl::Status Bind(const std::string& binding, const std::string& more = "") const {
    return Try<v1::SetNacosBindingRequest>(kParent + ("binding { " + binding + " } ") + more);
  }

  // Each is `tenant|group|dataId>app/cluster/namespace`, with `shop` for the app's id.
  std::vector<std::string> BindingsSeenBy(const Operator& caller) const {
    const auto page = Must(caller.Call<v1::ListNacosBindingsResponse>(
        Request<v1::ListNacosBindingsRequest>(kParent + std::string("page_size: 1000"))));
    std::vector<std::string> lines;
    for (const v1::NacosBinding& one : page.bindings()) {
      lines.push_back(AsShop(absl::StrCat(one.source().tenant(), "|", one.source().group(), "|",
                                          one.source().data_id(), ">", one.app(), "/",
                                          one.cluster(), "/", one.namespace_())));
    }
    return lines;
  }

  // Creates the user with these options of `serin nacos user create`, and signs in.
  Operator NacosUser(const std::string& name, const std::string& options) const {
    std::string password = Out(absl::StrCat("serin nacos user create shop ", name, " ", options));
    password.pop_back();
    return As(SealedLogin(stack(), app(), name, password));
  }

  Operator Anonymous() const { return As(SealedLogin(stack(), app(), "*", "")); }

  // What the namespace's own current release has.
  Values Released(const std::string& ns) const {
    const auto release = Must(
        Call<v1::Release, v1::GetReleaseRequest>("name: '" + History(ns).front().name() + "'"));
    Values values;
    for (const auto& entry : release.entries()) values[entry.key()] = entry.value();
    return values;
  }
};

}  // namespace serin::test
