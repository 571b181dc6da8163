#include <optional>
#include <string>

#include "nlohmann/json.hpp"

#include "admin-service/outbound/endpoint_store.h"
#include "admin-service/rollout/stages/kinds.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// Posts JSON to an endpoint, at least once, and again with other JSON to undo that.
class WebhookStage final : public Stage {
 public:
  explicit WebhookStage(FieldReader& fields)
      : endpoint_(fields.Text("endpoint", kUnknownValue)),
        payload_(fields.Json("payload")),
        undo_payload_(fields.Json("undoPayload")) {
    fields.Require("endpoint");
  }

  absl::Duration default_timeout() const override { return absl::Minutes(5); }

  absl::Status CheckReferences(Read& read, const ResourceName& user) const override {
    if (endpoint_ == kUnknownValue) return absl::OkStatus();
    return RequestTo(read.tx(), endpoint_, user).status();
  }

  absl::StatusOr<Progress> Tick(StageContext& context) const override {
    const PipelineRun& run = context.run();
    const nlohmann::json about{{"rollout", run.name.str()}, {"target", run.target.str()}};
    context.memory() = "called";
    return Post(context, payload_.value_or(about.dump()));
  }

  bool can_undo() const override { return undo_payload_.has_value(); }
  bool undo_calls_out() const override { return true; }
  absl::StatusOr<Progress> Undo(StageContext& context) const override {
    if (context.memory().empty()) return Progress::Done("it had made no call");
    return Post(context, undo_payload_.value_or(""));
  }

 private:
  absl::StatusOr<Progress> Post(StageContext& context, std::string body) const {
    ASSIGN_OR_RETURN(outbound::Request request,
                     RequestTo(context.read().tx(), endpoint_, context.run().target));
    request.headers.emplace_back("Content-Type: application/json");
    request.headers.push_back("Idempotency-Key: " + context.idempotency_key());
    request.body = std::move(body);
    request.needs_answer_body = false;
    const absl::StatusOr<outbound::Answer>* answer = context.Ask("call", std::move(request));
    if (answer == nullptr) return Progress::Waiting("calling " + endpoint_, absl::Milliseconds(50));
    if (!answer->ok()) {
      return Progress::Retry(absl::StrCat(endpoint_, ": ", answer->status().message()));
    }

    const int status = (*answer)->status;
    const std::string said = absl::StrCat(endpoint_, " answered HTTP ", status);
    if ((*answer)->ok()) return Progress::Done(said);
    if (status >= 500 || status == 408 || status == 429) return Progress::Retry(said);
    // Without the body: error pages and redirects often repeat the URL, which is a secret.
    return Progress::Failed(said);
  }

  std::string endpoint_;
  std::optional<std::string> payload_;
  std::optional<std::string> undo_payload_;
};

}  // namespace

StageKind WebhookKind() {
  return {
      "webhook", {}, [](FieldReader& fields) { return std::make_unique<WebhookStage>(fields); }};
}

}  // namespace serin::admin
