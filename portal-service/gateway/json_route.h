#pragma once

#include "common/net/http/message.h"
#include "portal-service/gateway/gateway.h"

namespace serin::portal {

// Answers `POST /serin.v1.Service/Method` as the Connect protocol does a unary JSON call.
http::Response AnswerJson(const Gateway& gateway, const http::Request& request);

// As that protocol writes an error.
http::Response JsonError(const absl::Status& status);

// By its Content-Type.
absl::Status CheckIsJson(const http::Request& request);

}  // namespace serin::portal
