#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/slice.h"

// Builds replies around views that are already encoded, without copying them. Protobuf allows it: a
// nested message is only a tag and a length followed by its bytes.
namespace serin::config {

// A serin.client.v1.GetConfigResponse.
grpc::ByteBuffer FrameGetConfigResponse(const std::optional<grpc::Slice>& view, int64_t revision);

// A serin.client.v1.WatchResponse.
class WatchFrame {
 public:
  void AddUpdate(const std::string& ns, const std::optional<grpc::Slice>& view);
  bool empty() const { return slices_.empty(); }
  grpc::ByteBuffer Finish(int64_t revision) &&;

 private:
  std::vector<grpc::Slice> slices_;
};

}  // namespace serin::config
