#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "config-service/core/delivery/hub.h"
#include "config-service/protocols/nacos/grpc/responder.h"

namespace serin::config::nacos_api {

// A request that the server sends on a connection's stream.
struct Push {
  std::string type;
  JsonParts json;
  Responder::NoteUnread note;
};

// The fields that every push must have.
inline Json PushFields(const std::string& request_id) {
  return {{"requestId", request_id}, {"headers", Json::object()}};
}

// What a connection's parts can ask of it. They call it without their own locks.
class Line {
 public:
  virtual ~Line() = default;

  // Some part has a push to send.
  virtual void Flush() = 0;
  // The replica is stopping, or has stopped serving.
  virtual void Close() = 0;
};

// One part of what a connection has: its listens, its subscriptions or its instances.
class Part : public Watcher, public std::enable_shared_from_this<Part> {
 public:
  explicit Part(std::weak_ptr<Line> line) : line_(std::move(line)) {}

  void Wake() final { WakeFor({Topic()}); }
  void WakeFor(const Topics& changed) override = 0;
  void Dismiss() override {
    if (const auto line = line_.lock()) line->Close();
  }

 protected:
  void Flush() const {
    if (const auto line = line_.lock()) line->Flush();
  }

 private:
  const std::weak_ptr<Line> line_;
};

}  // namespace serin::config::nacos_api
