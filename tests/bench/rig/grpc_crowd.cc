#include "tests/bench/rig/grpc_crowd.h"

#include <arpa/inet.h>
#include <nghttp2/nghttp2.h>

#include <array>
#include <cstring>
#include <map>

#include "absl/strings/str_cat.h"

namespace serin::test {
namespace {

constexpr size_t kFrameHeadBytes = 5;

absl::string_view AsText(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

nghttp2_nv Http2Header(absl::string_view name, absl::string_view value) {
  const auto bytes = [](absl::string_view text) {
    return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
  };
  return {bytes(name), bytes(value), name.size(), value.size()};
}

}  // namespace

std::string Framed(const std::string& message) {
  const uint32_t size = htonl(message.size());
  return absl::StrCat(std::string(1, '\0'),
                      AsText(reinterpret_cast<const uint8_t*>(&size), sizeof size), message);
}

class GrpcCrowd::Http2 {
 public:
  Http2(GrpcCrowd& crowd, size_t connection) : crowd_(crowd), connection_(connection) {
    nghttp2_session_callbacks* callbacks = nullptr;
    nghttp2_session_callbacks_new(&callbacks);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, OnData);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, OnHeader);
    nghttp2_session_client_new(&session_, callbacks, this);
    nghttp2_session_callbacks_del(callbacks);
    // Wide enough that no server waits for flow control.
    const nghttp2_settings_entry window{NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, 1 << 26};
    nghttp2_submit_settings(session_, NGHTTP2_FLAG_NONE, &window, 1);
    nghttp2_session_set_local_window_size(session_, NGHTTP2_FLAG_NONE, 0, 1 << 30);
    Flush();
  }
  Http2(const Http2&) = delete;
  Http2& operator=(const Http2&) = delete;
  ~Http2() { nghttp2_session_del(session_); }

  void Start(const GrpcCall& call) {
    const std::string authorization = "Bearer " + call.token;
    const std::array headers{Http2Header(":method", "POST"),
                             Http2Header(":scheme", "http"),
                             Http2Header(":authority", "127.0.0.1"),
                             Http2Header(":path", call.path),
                             Http2Header("te", "trailers"),
                             Http2Header("content-type", "application/grpc"),
                             Http2Header("authorization", authorization)};
    const int32_t id =
        nghttp2_submit_headers(session_, NGHTTP2_FLAG_NONE, -1, nullptr, headers.data(),
                               headers.size() - (call.token.empty() ? 1 : 0), nullptr);
    streams_[id].unsent = Framed(call.request);
    // Data can be given only for a stream whose headers have gone.
    std::string bytes = TakeOutput();
    const nghttp2_data_provider body{.read_callback = ProvideData};
    nghttp2_submit_data(session_, call.is_stream ? NGHTTP2_FLAG_NONE : NGHTTP2_FLAG_END_STREAM, id,
                        &body);
    crowd_.Send(connection_, bytes + TakeOutput());
  }

  void Receive(absl::string_view bytes) {
    if (nghttp2_session_mem_recv(session_, reinterpret_cast<const uint8_t*>(bytes.data()),
                                 bytes.size()) < 0)
      crowd_.Fail("the server does not speak HTTP/2");
    Flush();
  }

 private:
  struct Stream {
    std::string unsent;
    std::string unread;
  };

  static ssize_t ProvideData(nghttp2_session* /*session*/, int32_t id, uint8_t* buffer, size_t room,
                             uint32_t* flags, nghttp2_data_source* /*source*/, void* self) {
    std::string& unsent = static_cast<Http2*>(self)->streams_[id].unsent;
    const size_t size = unsent.copy(reinterpret_cast<char*>(buffer), room);
    if (unsent.erase(0, size).empty()) *flags |= NGHTTP2_DATA_FLAG_EOF;
    return static_cast<ssize_t>(size);
  }

  static int OnData(nghttp2_session* /*session*/, uint8_t /*flags*/, int32_t id,
                    const uint8_t* bytes, size_t size, void* self) {
    Http2& http2 = *static_cast<Http2*>(self);
    std::string& unread =
        http2.streams_[id].unread.append(reinterpret_cast<const char*>(bytes), size);
    while (unread.size() >= kFrameHeadBytes) {
      uint32_t length = 0;
      std::memcpy(&length, &unread[1], sizeof length);
      const size_t end = kFrameHeadBytes + ntohl(length);
      if (unread.size() < end) break;
      http2.crowd_.Answered(absl::string_view(unread).substr(kFrameHeadBytes, ntohl(length)));
      unread.erase(0, end).shrink_to_fit();
    }
    return 0;
  }

  static int OnHeader(nghttp2_session* /*session*/, const nghttp2_frame* /*frame*/,
                      const uint8_t* name, size_t name_size, const uint8_t* value,
                      size_t value_size, uint8_t /*flags*/, void* self) {
    if (AsText(name, name_size) == "grpc-message" && value_size > 0)
      static_cast<Http2*>(self)->crowd_.Fail(
          absl::StrCat("a call failed: ", AsText(value, value_size)));
    return 0;
  }

  std::string TakeOutput() {
    std::string output;
    const uint8_t* bytes = nullptr;
    for (ssize_t size = 0; (size = nghttp2_session_mem_send(session_, &bytes)) > 0;)
      output.append(reinterpret_cast<const char*>(bytes), size);
    return output;
  }

  void Flush() {
    if (const std::string output = TakeOutput(); !output.empty()) crowd_.Send(connection_, output);
  }

  GrpcCrowd& crowd_;
  const size_t connection_;
  nghttp2_session* session_ = nullptr;
  std::map<int32_t, Stream> streams_;
};

GrpcCrowd::GrpcCrowd(const std::string& address, size_t connections) : Crowd(address, connections) {
  for (size_t index = 0; index < connections; ++index)
    sessions_.push_back(std::make_unique<Http2>(*this, index));
}

GrpcCrowd::~GrpcCrowd() = default;

void GrpcCrowd::Start(const GrpcCall& call) { sessions_[started_++ % size()]->Start(call); }

void GrpcCrowd::Receive(size_t connection, absl::string_view bytes) {
  sessions_[connection]->Receive(bytes);
}

}  // namespace serin::test
