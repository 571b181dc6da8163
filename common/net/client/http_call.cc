#include "common/net/client/http_call.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/in_transaction.h"

namespace serin::outbound {
namespace {

template <typename T, auto kFree>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(kFree), kFree>>;

struct Sink {
  std::string body;
  size_t most_bytes;
};

size_t Collect(const char* data, size_t /*one*/, size_t size, void* destination) {
  auto& [body, most_bytes] = *static_cast<Sink*>(destination);
  if (body.size() + size > most_bytes) return 0;
  body.append(data, size);
  return size;
}

size_t HangUp(const char* /*data*/, size_t /*one*/, size_t /*size*/, void* /*destination*/) {
  return 0;
}

// As curl_easy_perform, which can only be stopped once a second.
CURLcode Perform(CURLM* multi, CURL* curl, const std::stop_token& stop) {
  const std::stop_callback wake(stop, [multi] { curl_multi_wakeup(multi); });
  curl_multi_add_handle(multi, curl);
  int running = 1;
  while (curl_multi_perform(multi, &running) == CURLM_OK && running > 0 && !stop.stop_requested()) {
    curl_multi_poll(multi, nullptr, 0, /*timeout_ms=*/1000, nullptr);
  }
  const CURLMsg* end = curl_multi_info_read(multi, &running);
  const CURLcode result = end == nullptr ? CURLE_ABORTED_BY_CALLBACK : end->data.result;
  curl_multi_remove_handle(multi, curl);
  return result;
}

std::string PartOf(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  curl_url_get(url, part, &text, CURLU_DEFAULT_PORT);
  const Owned<char, curl_free> owned(text);
  return text == nullptr ? "" : text;
}

CURLM* NewMulti() {
  [[maybe_unused]] static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  return curl_multi_init();
}

void SetPem(CURL* curl, CURLoption option, std::string& pem) {
  if (pem.empty()) return;
  curl_blob blob{.data = pem.data(), .len = pem.size(), .flags = CURL_BLOB_COPY};
  curl_easy_setopt(curl, option, &blob);
}

void SetTls(CURL* curl, Tls& tls) {
  SetPem(curl, CURLOPT_CAINFO_BLOB, tls.authorities);
  if (!tls.authorities.empty()) curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
  SetPem(curl, CURLOPT_SSLCERT_BLOB, tls.client_certificate);
  SetPem(curl, CURLOPT_SSLKEY_BLOB, tls.client_key);
  if (!tls.skip_verification) return;
  curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
  curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
}

}  // namespace

Session::Session(Tls tls)
    : tls_(std::move(tls)),
      connections_(NewMulti(), [](void* multi) { curl_multi_cleanup(multi); }) {}

absl::StatusOr<Answer> Session::Call(const Request& request, const std::stop_token& stop) {
  // It would keep a connection and its locks from others for as long as the server likes.
  if (db::InTransaction::Now()) return absl::InternalError("an outside call in a transaction");
  const Owned<CURL, curl_easy_cleanup> curl(curl_easy_init());
  // An empty Expect saves a round trip on a large body.
  const Owned<curl_slist, curl_slist_free_all> headers(curl_slist_append(nullptr, "Expect:"));
  for (const std::string& line : request.headers) curl_slist_append(headers.get(), line.c_str());

  Sink sink{.most_bytes = request.most_answer_mib << 20};
  const auto set = [&curl](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  const Owned<CURLU, curl_url_cleanup> url(curl_url());
  curl_url_set(url.get(), CURLUPART_URL, request.url.c_str(), 0);
  // libcurl checks the certificate against the URL, but can be told to connect elsewhere.
  const Owned<curl_slist, curl_slist_free_all> real_host(
      curl_slist_append(nullptr, ("::" + PartOf(url.get(), CURLUPART_HOST) + ":").c_str()));
  if (!tls_.server_name.empty()) {
    curl_url_set(url.get(), CURLUPART_HOST, tls_.server_name.c_str(), 0);
    set(CURLOPT_CONNECT_TO, real_host.get());
  }
  set(CURLOPT_CURLU, url.get());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_PROXY, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_USERAGENT, "serin/" SERIN_VERSION);
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.method != "GET") {
    set(CURLOPT_POSTFIELDS, request.body.data());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
  }
  set(CURLOPT_TIMEOUT_MS, absl::ToInt64Milliseconds(request.timeout));
  set(CURLOPT_WRITEFUNCTION, request.needs_answer_body ? Collect : HangUp);
  set(CURLOPT_WRITEDATA, &sink);
  SetTls(curl.get(), tls_);

  const CURLcode result = Perform(connections_.get(), curl.get(), stop);
  if (result == CURLE_WRITE_ERROR && request.needs_answer_body) {
    return Error(reasons::kEndpointFailed, "the answer is larger than ", request.most_answer_mib,
                 " MiB");
  }
  if (result != CURLE_OK && result != CURLE_WRITE_ERROR) {
    return Error(reasons::kEndpointFailed, "no answer: ", curl_easy_strerror(result));
  }
  int64_t status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  return Answer{static_cast<int>(status), std::move(sink.body)};
}

absl::StatusOr<Answer> Post(const Request& request, const std::stop_token& stop) {
  return Session().Call(request, stop);
}

absl::StatusOr<std::string> OriginOf(const std::string& url) {
  const Owned<CURLU, curl_url_cleanup> parsed(curl_url());
  const bool valid = !absl::StrContains(url, '\0') &&
                     curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK;
  const std::string scheme = valid ? PartOf(parsed.get(), CURLUPART_SCHEME) : "";
  if (scheme != "http" && scheme != "https") {
    return Error(reasons::kInvalidField,
                 "the url must be a whole http or https one, like http://prometheus:9090");
  }
  return absl::StrCat(scheme, "://", PartOf(parsed.get(), CURLUPART_HOST), ":",
                      PartOf(parsed.get(), CURLUPART_PORT));
}

std::string WithPath(absl::string_view url, absl::string_view path) {
  const size_t end = std::min(url.find_first_of("?#"), url.size());
  return absl::StrCat(absl::StripSuffix(url.substr(0, end), "/"), path, url.substr(end));
}

absl::StatusOr<std::string> HeaderName(absl::string_view line) {
  const absl::string_view name = line.substr(0, line.find(':'));
  const auto in_name = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (name.empty() || name.size() == line.size() || !std::ranges::all_of(name, in_name) ||
      !std::ranges::all_of(line, absl::ascii_isprint)) {
    return Error(reasons::kInvalidField,
                 "a header must be one line of printable ASCII, like \"Authorization: Bearer x\"");
  }
  return std::string(name);
}

std::string PercentEncode(absl::string_view text) {
  if (text.empty()) return "";
  const Owned<char, curl_free> encoded(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())));
  return encoded.get();
}

}  // namespace serin::outbound
