#include "client/cli/framework/invocation.h"

#include <cstdlib>
#include <optional>
#include <stdexcept>

#include "google/protobuf/util/json_util.h"

#include "client/cli/input/prompt.h"
#include "client/cli/output/printable.h"
#include "client/stack/env_file.h"

namespace serin::cli {

ConnectionSettings ConnectionVariables() {
  const auto variable = [](const char* name) {
    return std::string(absl::NullSafeStringView(std::getenv(name)));
  };
  return {.portal = variable("SERIN_PORTAL"),
          .token = variable("SERIN_TOKEN"),
          .context = variable("SERIN_CONTEXT")};
}

std::string ToJson(const rpc::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) throw std::runtime_error(status.ToString());
  return json;
}

absl::StatusOr<Portal> Invocation::Connect() const {
  const ConnectionSources sources{.flags = {.portal = arguments_.Text("--portal"),
                                            .token = arguments_.Text("--token"),
                                            .context = arguments_.Text("--context")},
                                  .variables = ConnectionVariables(),
                                  .contexts = [] { return LoadContexts(ContextsFile()); },
                                  .local_stack = []() -> std::optional<Login> {
                                    const std::optional<stack::Connection> local =
                                        stack::FindDefaultStack();
                                    if (!local.has_value()) return std::nullopt;
                                    return Login{.portal = local->portal, .token = local->token};
                                  }};
  ASSIGN_OR_RETURN(const Connection connection, ChooseConnection(sources));
  return Portal(connection, interceptor_);
}

void Invocation::Report(const rpc::Message& reply, const std::vector<Line>& lines) {
  if (json()) {
    ReportJson(ToJson(reply));
  } else {
    out_.Print(lines);
  }
}

void Invocation::Report(const rpc::Message& reply, const std::string& line) {
  Report(reply, std::vector<Line>{{line}});
}

void Invocation::ReportFile(const rpc::Message& reply, const std::string& content) {
  if (json()) {
    ReportJson(ToJson(reply));
  } else {
    out_.Write(content);
  }
}

void Invocation::ReportJsonOr(const std::string& object, const std::string& line) {
  if (json()) {
    ReportJson(object);
  } else {
    out_.Print(line);
  }
}

bool Invocation::ShouldConfirm() const { return !arguments_.Has("--yes") && CanPrompt(); }

absl::Status Invocation::Confirm(const std::string& question) {
  if (PromptYesOrNo(PrintableLine(question))) return absl::OkStatus();
  return absl::CancelledError("cancelled; nothing was changed");
}

void Invocation::PrintDiagnostic(const std::string& line, Colour colour) {
  // Keeps the order in a log that takes both streams. A failure shows at the last flush.
  out_.Flush().IgnoreError();
  err_.Print(line, colour);
}

}  // namespace serin::cli
