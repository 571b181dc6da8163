#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tests/bench/rig/crowd.h"

namespace serin::test {

// A message with the five bytes that gRPC puts before it.
std::string Framed(const std::string& message);

struct GrpcCall {
  std::string path;
  std::string request;
  // Whether the client's side stays open.
  bool is_stream = false;
  std::string token;
};

// Its answers are the messages of gRPC calls. A call that ends in an error is a failure.
class GrpcCrowd final : public Crowd {
 public:
  GrpcCrowd(const std::string& address, size_t connections);
  ~GrpcCrowd() override;

  // On each connection in turn.
  void Start(const GrpcCall& call);

 private:
  class Http2;

  void Receive(size_t connection, absl::string_view bytes) override;

  std::vector<std::unique_ptr<Http2>> sessions_;
  size_t started_ = 0;
};

}  // namespace serin::test
