#pragma once

#include <memory>

#include "grpcpp/security/server_credentials.h"

#include "common/net/tls/authorities.h"
#include "common/net/tls/certificates.h"

namespace serin::rpc {

// TLS that gives each new connection the certificate and CAs that are current then. Both must
// outlive the server. Without `client_authorities`, no client is asked for a certificate.
std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const tls::Certificates& certificates,
                                                        const tls::Authorities* client_authorities);

}  // namespace serin::rpc
