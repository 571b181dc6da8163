#pragma once

#include <memory>

#include "grpcpp/security/server_credentials.h"

#include "common/tls/certificates.h"

namespace serin::rpc {

// TLS with whatever `certificates` holds when a connection arrives. They must outlive the server.
std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const tls::Certificates& certificates,
                                                        bool require_client_certificate);

}  // namespace serin::rpc
