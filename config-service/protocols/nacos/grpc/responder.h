#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "absl/status/status.h"

#include "common/base/runtime/request_meter.h"
#include "common/net/server/slow_readers.h"
#include "config-service/protocols/nacos/grpc/payload.h"
#include "config-service/protocols/nacos/shapes.h"

namespace serin::config::nacos_api {

// Answers one unary call, in the shapes that every SDK can read. Only the first answer counts, and
// one that is dropped unanswered fails its call. Thread-safe.
class Responder {
 public:
  // Has SlowReaders count an answer until it has been sent.
  using NoteUnread = std::function<net::SlowReaders::Reading(net::SlowReaders::Disconnect)>;
  using Finish = std::function<void(const grpc::ByteBuffer&, metrics::Outcome, const NoteUnread&)>;

  // The codes of an ErrorResponse, after which clients call again or reconnect.
  enum class Transport : uint16_t {
    kStarting = 300,
    kNotConnected = 301,
    kUnknownType = 302,
    kUnreadable = 502,
  };

  Responder(const std::string& request_type, Finish finish);
  Responder(const Responder&) = delete;
  Responder& operator=(const Responder&) = delete;
  ~Responder();

  void Succeed(const Json& fields = Json::object());
  // With one more field, whose value is `value`.
  void Succeed(const Json& fields, const char* name, JsonParts value, const NoteUnread& note);
  void Fail(const absl::Status& error);
  // Clients then erase their copy, so it is never for what this replica cannot tell.
  void SayConfigIsMissing();
  void FailTransport(Transport code, absl::string_view message);

 private:
  void SendFailure(const std::string& type, int code, absl::string_view message,
                   metrics::Outcome outcome);
  void Send(const std::string& type, const JsonParts& json, metrics::Outcome outcome,
            const NoteUnread& note = nullptr);

  const std::string type_;
  const Finish finish_;
  std::atomic<bool> has_answered_ = false;
};

// `fields` and one more, whose value is `value`.
JsonParts WithField(const Json& fields, const char* name, JsonParts value);

}  // namespace serin::config::nacos_api
