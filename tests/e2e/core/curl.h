#pragma once

#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "nlohmann/json.hpp"

#include "client/stack/server.h"
#include "tests/support/program.h"

namespace serin::test {

struct CurlQuestion {
  std::string path;
  std::string body = "{}";
  // Empty sends no authorization header.
  std::string token;
  std::string method = "POST";
  std::string content_type = "application/json";
  std::vector<std::string> headers;
};

struct CurlAnswer {
  nlohmann::json json() const { return nlohmann::json::parse(body); }
  // The parts of a Connect error, or empty if it has none.
  std::string code() const { return At("/code"); }
  std::string message() const { return At("/message"); }
  std::string reason() const { return At("/details/0/debug/reason"); }
  std::string At(const std::string& pointer) const {
    return json().value(nlohmann::json::json_pointer(pointer), "");
  }

  int status = 0;
  std::string content_type;
  std::string body;
};

inline std::ostream& operator<<(std::ostream& stream, const CurlAnswer& answer) {
  return stream << answer.status << " " << answer.body.substr(0, 500);
}

inline CurlAnswer AskWithCurl(const stack::Server& server, const CurlQuestion& question) {
  Arguments curl = {"curl", "--disable", "--noproxy", "*", "--silent", "--show-error"};
  const auto add = [&curl](const Arguments& more) {
    curl.insert(curl.end(), more.begin(), more.end());
  };
  add({"--max-time", "60", "--write-out", "%{stderr}%{http_code} %{content_type}"});
  add({"--request", question.method, "--data-binary", "@-"});
  add({"--header", "Content-Type: " + question.content_type});
  if (!question.token.empty()) add({"--header", "Authorization: Bearer " + question.token});
  for (const std::string& header : question.headers) add({"--header", header});
  add({"--path-as-is", "http://" + server.http_address() + question.path});

  const Outcome outcome = RunProgram(curl, {.input = question.body});
  if (outcome.exit_code != 0) throw std::runtime_error(outcome.err);
  return {std::stoi(outcome.err), outcome.err.substr(outcome.err.find(' ') + 1), outcome.out};
}

}  // namespace serin::test
