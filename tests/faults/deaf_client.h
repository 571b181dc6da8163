#pragma once

#include <memory>
#include <string>

#include "common/files/descriptor.h"
#include "serin/client/v1/config.grpc.pb.h"

namespace serin::faults {

// Asks a replica for an app over both protocols, and never reads an answer.
class DeafClient {
 public:
  DeafClient(const std::string& grpc_address, const std::string& http_address,
             const std::string& app);
  ~DeafClient() { context_.TryCancel(); }

 private:
  files::Descriptor http_;
  std::unique_ptr<client::v1::ConfigService::Stub> stub_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<client::v1::WatchRequest, client::v1::WatchResponse>>
      stream_;
};

}  // namespace serin::faults
