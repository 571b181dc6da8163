#include "tests/support/http_receiver.h"

#include "absl/strings/str_cat.h"

#include "common/model/limits.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::test {

HttpReceiver::HttpReceiver(Answerer answerer)
    : port_(Must(stack::Port::Reserve(0))), answerer_(std::move(answerer)) {
  Start();
}

void HttpReceiver::AnswerWith(Answerer answerer) {
  const absl::MutexLock lock(&mutex_);
  answerer_ = std::move(answerer);
}

void HttpReceiver::AnswerWith(int status, const std::string& body) {
  AnswerWith([response = http::Response{.status = status, .body = body}](
                 const http::Request& /*request*/) { return response; });
}

void HttpReceiver::Hold() {
  const absl::MutexLock lock(&mutex_);
  holding_ = true;
}

void HttpReceiver::Release() {
  const absl::MutexLock lock(&mutex_);
  holding_ = false;
  for (const auto& [request, reply] : std::exchange(held_, {})) reply->Send(AnswerTo(request));
}

void HttpReceiver::Stop() { server_.reset(); }

void HttpReceiver::Start() {
  if (server_ != nullptr) return;
  server_ = Must(
      http::Server::Start({.address = port_.address(), .max_body_bytes = limits::kMessageBytes},
                          std::bind_front(&HttpReceiver::Receive, this)));
}

std::vector<http::Request> HttpReceiver::requests() const {
  const absl::MutexLock lock(&mutex_);
  return requests_;
}

std::vector<http::Request> HttpReceiver::WaitFor(size_t count) const {
  WaitUntil(absl::StrCat("request ", count, " arrives"),
            [&] { return requests().size() >= count; });
  return requests();
}

void HttpReceiver::Receive(const http::Request& request,
                           const std::shared_ptr<http::Reply>& reply) {
  const absl::MutexLock lock(&mutex_);
  requests_.push_back(request);
  if (holding_) {
    held_.emplace_back(request, reply);
  } else {
    reply->Send(AnswerTo(request));
  }
}

http::Response HttpReceiver::AnswerTo(const http::Request& request) {
  return answerer_ ? answerer_(request) : http::Response();
}

}  // namespace serin::test
