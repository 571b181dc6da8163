#include "config-service/protocols/serin/frames.h"

#include <array>

#include "google/protobuf/io/coded_stream.h"

#include "serin/client/v1/config.pb.h"

namespace serin::config {
namespace {

using client::v1::GetConfigResponse;
using client::v1::WatchResponse;

enum class WireType : uint8_t { kNumber = 0, kLength = 2 };

// A field's tag, and then its number or its length.
std::string FieldStart(int field, WireType type, uint64_t number) {
  using google::protobuf::io::CodedOutputStream;
  std::array<uint8_t, 16> bytes{};
  uint8_t* end =
      CodedOutputStream::WriteTagToArray(field << 3 | static_cast<int>(type), bytes.data());
  end = CodedOutputStream::WriteVarint64ToArray(number, end);
  return {bytes.data(), end};
}

}  // namespace

grpc::ByteBuffer FrameGetConfigResponse(const std::optional<grpc::Slice>& view, int64_t revision) {
  std::string head =
      FieldStart(GetConfigResponse::kRevisionFieldNumber, WireType::kNumber, revision);
  if (view)
    head += FieldStart(GetConfigResponse::kViewFieldNumber, WireType::kLength, view->size());
  const std::array<grpc::Slice, 2> slices{grpc::Slice(head), view.value_or(grpc::Slice())};
  return {slices.data(), view ? 2U : 1U};
}

void WatchFrame::AddUpdate(const std::string& ns, const std::optional<grpc::Slice>& view) {
  using Update = WatchResponse::Update;
  std::string head = FieldStart(Update::kNamespaceFieldNumber, WireType::kLength, ns.size()) + ns;
  if (view) head += FieldStart(Update::kViewFieldNumber, WireType::kLength, view->size());
  const size_t length = head.size() + (view ? view->size() : 0);
  slices_.emplace_back(FieldStart(WatchResponse::kUpdatesFieldNumber, WireType::kLength, length) +
                       head);
  if (view) slices_.push_back(*view);
}

grpc::ByteBuffer WatchFrame::Finish(int64_t revision) && {
  slices_.emplace_back(
      FieldStart(WatchResponse::kRevisionFieldNumber, WireType::kNumber, revision));
  return {slices_.data(), slices_.size()};
}

}  // namespace serin::config
