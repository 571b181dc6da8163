#pragma once

#include "common/net/http/message.h"
#include "portal-service/gateway/gateway.h"

namespace serin::portal {

// Answers `POST /serin.v1.Service/Method` as the Connect protocol does a unary JSON call.
http::Response AnswerJson(const Gateway& gateway, const http::Request& request);

// An error response in the Connect protocol's format.
http::Response JsonError(const absl::Status& status);

// Fails unless the request's Content-Type is JSON.
absl::Status CheckIsJson(const http::Request& request);

}  // namespace serin::portal
