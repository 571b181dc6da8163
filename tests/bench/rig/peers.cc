#include "tests/bench/rig/peers.h"

#include <fstream>

#include "absl/strings/substitute.h"
#include "google/protobuf/unknown_field_set.h"

#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

constexpr const char* kEtcdKey = "shop/application";
constexpr size_t kEtcdValueBytes = 1024;

// etcd's messages are so small that the numbers of their fields will do for its protos.
std::string BytesField(int number, const std::string& bytes) {
  google::protobuf::UnknownFieldSet fields;
  fields.AddLengthDelimited(number, bytes);
  std::string encoded;
  fields.SerializeToString(&encoded);
  return encoded;
}

}  // namespace

Etcd::Etcd()
    : directory_(Must(files::TemporaryDirectory::Make("serin-etcd"))),
      port_(Must(stack::Port::Reserve(0))),
      peer_port_(Must(stack::Port::Reserve(0))) {
  const std::string url = "http://" + address();
  const std::string peer = "http://" + peer_port_.address();
  OnServersCore([&] {
    program_.emplace(Arguments{std::string(SERIN_SOURCE_DIR) + "/build/etcd/etcd", "--data-dir",
                               directory_.path() / "data", "--listen-client-urls", url,
                               "--advertise-client-urls", url, "--listen-peer-urls", peer,
                               "--initial-advertise-peer-urls", peer, "--initial-cluster",
                               "default=" + peer});
  });
  program_->WaitForOutput("serving insecure client requests");
  GrpcCrowd writer(address(), 1);
  writer.Start(PrepareWrite(FreshValue()));
  writer.Await(1, "");
}

GrpcCall Etcd::Read() const {
  constexpr const char* kSerializable = "\x38\x01";
  return {"/etcdserverpb.KV/Range", BytesField(1, kEtcdKey) + kSerializable};
}

GrpcCall Etcd::Watch(size_t /*client*/) const {
  return {"/etcdserverpb.Watch/Watch", BytesField(1, BytesField(1, kEtcdKey)), /*is_stream=*/true};
}

GrpcCall Etcd::PrepareWrite(const std::string& value) const {
  return {"/etcdserverpb.KV/Put",
          BytesField(1, kEtcdKey) +
              BytesField(2, value + std::string(kEtcdValueBytes - value.size(), '.'))};
}

Nginx::Nginx(const std::string& content)
    : directory_(Must(files::TemporaryDirectory::Make("serin-nginx"))),
      port_(Must(stack::Port::Reserve(0))) {
  std::ofstream(directory_.path() / "config.json") << content;
  std::ofstream(directory_.path() / "nginx.conf") << absl::Substitute(R"(
    daemon off; master_process off; pid nginx.pid; error_log stderr notice;
    events {}
    http {
      access_log off; keepalive_requests 1000000000; open_file_cache max=8;
      client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
      server { listen $0; root .; }
    })",
                                                                      address());
  OnServersCore([&] {
    program_.emplace(Arguments{"/usr/sbin/nginx", "-p", directory_.path(), "-c", "nginx.conf"});
  });
  program_->WaitForOutput("getrlimit");
}

}  // namespace serin::test
