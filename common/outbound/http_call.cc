#include "common/outbound/http_call.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

#include "common/status/error.h"

namespace serin::outbound {
namespace {

constexpr size_t kMostAnswerBytes = size_t{1} << 20;

template <typename T, auto kFree>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(kFree), kFree>>;

size_t Collect(const char* data, size_t /*one*/, size_t size, void* destination) {
  std::string& body = *static_cast<std::string*>(destination);
  if (body.size() + size > kMostAnswerBytes) return 0;
  body.append(data, size);
  return size;
}

size_t HangUp(const char* /*data*/, size_t /*one*/, size_t /*size*/, void* /*destination*/) {
  return 0;
}

// As curl_easy_perform, which can only be stopped once a second.
CURLcode Perform(CURL* curl, const std::stop_token& stop) {
  const Owned<CURLM, curl_multi_cleanup> multi(curl_multi_init());
  const std::stop_callback wake(stop, [&multi] { curl_multi_wakeup(multi.get()); });
  curl_multi_add_handle(multi.get(), curl);
  int running = 1;
  while (curl_multi_perform(multi.get(), &running) == CURLM_OK && running > 0 &&
         !stop.stop_requested()) {
    curl_multi_poll(multi.get(), nullptr, 0, /*timeout_ms=*/1000, nullptr);
  }
  const CURLMsg* end = curl_multi_info_read(multi.get(), &running);
  const CURLcode result = end == nullptr ? CURLE_ABORTED_BY_CALLBACK : end->data.result;
  curl_multi_remove_handle(multi.get(), curl);
  return result;
}

std::string PartOf(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  curl_url_get(url, part, &text, CURLU_DEFAULT_PORT);
  const Owned<char, curl_free> owned(text);
  return text == nullptr ? "" : text;
}

}  // namespace

absl::StatusOr<Answer> Post(const Request& request, const std::stop_token& stop) {
  [[maybe_unused]] static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  const Owned<CURL, curl_easy_cleanup> curl(curl_easy_init());
  // An empty Expect saves a round trip on a large body.
  const Owned<curl_slist, curl_slist_free_all> headers(curl_slist_append(nullptr, "Expect:"));
  for (const std::string& line : request.headers) curl_slist_append(headers.get(), line.c_str());

  Answer answer;
  const auto set = [&curl](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_PROXY, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_USERAGENT, "serin/" SERIN_VERSION);
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_POSTFIELDS, request.body.data());
  set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
  set(CURLOPT_TIMEOUT_MS, absl::ToInt64Milliseconds(request.timeout));
  set(CURLOPT_WRITEFUNCTION, request.needs_answer_body ? Collect : HangUp);
  set(CURLOPT_WRITEDATA, &answer.body);

  const CURLcode result = Perform(curl.get(), stop);
  if (result == CURLE_WRITE_ERROR && request.needs_answer_body) {
    return Error(reasons::kEndpointFailed, "the answer is larger than 1 MiB");
  }
  if (result != CURLE_OK && result != CURLE_WRITE_ERROR) {
    return Error(reasons::kEndpointFailed, "no answer: ", curl_easy_strerror(result));
  }
  int64_t status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  answer.status = static_cast<int>(status);
  return answer;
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
