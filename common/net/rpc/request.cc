#include "common/net/rpc/request.h"

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"

#include "common/base/macros.h"
#include "common/model/limits.h"

namespace serin::rpc {
namespace {

using google::protobuf::io::CodedInputStream;
using Wire = google::protobuf::internal::WireFormatLite;

// What parsing would allocate for: messages, elements of lists and unknown fields. It stops at
// anything malformed, which the parser then refuses.
// NOLINTNEXTLINE(misc-no-recursion): the stream limits the depth.
size_t CountParts(const google::protobuf::Descriptor& type, CodedInputStream& input) {
  size_t parts = 0;
  while (const uint32_t tag = input.ReadTag()) {
    const auto* field = type.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
    const bool is_expected =
        field != nullptr &&
        Wire::GetTagWireType(tag) ==
            Wire::WireTypeForFieldType(static_cast<Wire::FieldType>(field->type()));
    if (!is_expected || field->message_type() == nullptr) {
      const int start = input.CurrentPosition();
      if (!Wire::SkipField(&input, tag)) break;
      if (!is_expected || field->is_repeated()) ++parts;
      // A group may be all fields, of two bytes each.
      if (Wire::GetTagWireType(tag) == Wire::WIRETYPE_START_GROUP) {
        parts += (input.CurrentPosition() - start) / 2;
      }
      continue;
    }
    int length = 0;
    if (!input.ReadVarintSizeAsInt(&length)) break;
    const auto [limit, depth_left] = input.IncrementRecursionDepthAndPushLimit(length);
    if (depth_left < 0) break;
    parts += 1 + CountParts(*field->message_type(), input);
    if (!input.DecrementRecursionDepthAndPopLimit(limit)) break;
  }
  return parts;
}

}  // namespace

absl::StatusOr<Request> ParseWithinBudget(net::InFlight& in_flight, const std::string& user,
                                          const Method& method, const std::string& bytes,
                                          absl::Time deadline) {
  CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                         static_cast<int>(bytes.size()));
  const size_t parts = CountParts(*method.input_type(), input);
  RETURN_IF_ERROR(
      limits::CheckCount("objects and list items in the request", parts, limits::kRequestParts));
  Request request;
  ASSIGN_OR_RETURN(request.room, in_flight.AwaitParts(user, parts, deadline));
  ASSIGN_OR_RETURN(request.message, ParseRequest(method, bytes));
  return request;
}

}  // namespace serin::rpc
