#include "config-service/protocols/serin/frames.h"

#include <array>
#include <vector>

#include "absl/strings/str_cat.h"
#include "google/protobuf/io/coded_stream.h"
#include "grpcpp/support/slice.h"

#include "common/model/resolution/view.h"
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

client::v1::View ViewHeader(const View& of) {
  client::v1::View view;
  view.set_id(of.id());
  view.set_has_secrets(of.has_secrets());
  for (const Layer& layer : of.layers()) view.add_releases(layer.current.release->name);
  return view;
}

grpc::Slice EncodeWhole(const View& of) {
  client::v1::View view = ViewHeader(of);
  for (const Entry* entry : of.entries()) {
    (*view.mutable_values())[entry->key] = entry->value.value_or("");
  }
  return {view.SerializeAsString()};
}

grpc::Slice EncodeChanges(const View& base, const View& of) {
  client::v1::View view = ViewHeader(of);
  view.set_base_id(base.id());
  for (const Change& change : Compare(base.entries(), of.entries())) {
    if (change.after == nullptr) {
      view.add_deleted_keys(change.key());
    } else {
      (*view.mutable_values())[change.key()] = change.after->value.value_or("");
    }
  }
  return {view.SerializeAsString()};
}

// Null for an update without a view.
std::shared_ptr<const grpc::Slice> EncodedView(const Push::Update& update) {
  if (update.view == nullptr) return nullptr;
  if (update.base != nullptr) {
    if (auto changes = update.view->EncodedSince(*update.base, EncodeChanges)) return changes;
  }
  return update.view->Encoded(EncodeWhole);
}

}  // namespace

grpc::ByteBuffer FrameGetConfigResponse(const View* view, int64_t revision) {
  std::string head =
      FieldStart(GetConfigResponse::kRevisionFieldNumber, WireType::kNumber, revision);
  const grpc::Slice bytes = view == nullptr ? grpc::Slice() : *view->Encoded(EncodeWhole);
  if (view)
    head += FieldStart(GetConfigResponse::kViewFieldNumber, WireType::kLength, bytes.size());
  const std::array<grpc::Slice, 2> slices{grpc::Slice(head), bytes};
  return {slices.data(), view ? 2U : 1U};
}

grpc::ByteBuffer FrameWatchResponse(const Push& push) {
  using Update = WatchResponse::Update;
  std::vector<grpc::Slice> slices;
  for (const Push::Update& update : push.updates) {
    const std::shared_ptr<const grpc::Slice> view = EncodedView(update);
    std::string head =
        FieldStart(Update::kNamespaceFieldNumber, WireType::kLength, update.name.size());
    absl::StrAppend(&head, update.name);
    if (view) head += FieldStart(Update::kViewFieldNumber, WireType::kLength, view->size());
    const size_t length = head.size() + (view ? view->size() : 0);
    slices.emplace_back(FieldStart(WatchResponse::kUpdatesFieldNumber, WireType::kLength, length) +
                        head);
    if (view) slices.push_back(*view);
  }
  slices.emplace_back(
      FieldStart(WatchResponse::kRevisionFieldNumber, WireType::kNumber, push.revision));
  return {slices.data(), slices.size()};
}

}  // namespace serin::config
