#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"

#include "config-service/core/delivery/nacos_lookup.h"
#include "config-service/core/discovery/registry_admission.h"
#include "serin/internal/v1/nacos.pb.h"

namespace serin::config::nacos_api {

using Login = internal::v1::NacosLogin;

// A request's AK/SK signature. It covers no content, so it is a bearer proof with a short life.
struct Signature {
  // What configuration requests sign: `tenant+group+timestamp`. One that only listens may leave out
  // the names.
  static Signature OfConfig(std::string timestamp, const std::string& tenant,
                            const std::string& group, bool only_listens);
  // What naming requests sign, and send as `data`: `timestamp@@group@@service`.
  static Signature OfNaming(const std::string& data, const std::string& group,
                            const std::string& service);

  std::string timestamp;
  // The texts that would do for this request. None if it is for another.
  std::vector<std::string> texts;
  std::string app;
  std::string value;
  std::string version;
};

// All that a request shows of who makes it.
class Credentials {
 public:
  Credentials() = default;
  explicit Credentials(Login login) : login_(std::move(login)) {}

  // Takes one that a login gave, a Serin token, or one that Nacos signed with `nacos_key`.
  static Credentials OfToken(const std::string& token, const Id& environment,
                             const std::string& nacos_key, absl::Time now);
  // For a password that did not sign its user in. It may yet be a key of the app that is asked for.
  static Credentials OfUnknown(const std::string& user, const std::string& password,
                               absl::string_view problem);

  void Add(const Signature& signature, absl::Time now, absl::Duration allowed_skew);

  const Login& login() const { return login_; }
  bool has_unusable_token() const { return has_unusable_token_; }
  Caller AsCaller(const std::optional<IpAddress>& address) const;
  NacosRequester AsRequester(Client client) const;
  // Adds to a refusal what was wrong with them, if anything.
  absl::Status Explain(const absl::Status& error) const;

 private:
  // For a token that could not be accepted. That fails nothing by itself, since none may be needed.
  static Credentials Unusable(absl::string_view why);

  Id app() const;
  std::function<bool(absl::string_view secret)> proves() const;
  NacosClaim claim() const;

  Login login_;
  // With no login, so they write as one who has not signed in.
  std::string inherited_user_;
  Signature signature_;
  std::string problem_;
  bool has_unusable_token_ = false;
};

}  // namespace serin::config::nacos_api
