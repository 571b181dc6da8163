#pragma once

#include <memory>
#include <vector>

#include "common/net/rpc/server.h"

namespace serin::rpc {

// What generated code would register for `methods`, which are of one service. Unlike gRPC's generic
// service, it is listed by reflection.
std::unique_ptr<grpc::Service> NewUnaryService(const std::vector<const Method*>& methods,
                                               const UnaryHandler& handler,
                                               net::SlowReaders& slow_readers);

}  // namespace serin::rpc
