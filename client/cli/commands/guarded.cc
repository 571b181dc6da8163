#include "client/cli/commands/guarded.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/policy/request_text.h"
#include "client/cli/framework/invocation.h"
#include "common/base/error.h"

namespace serin::cli {
namespace {

using Field = google::protobuf::FieldDescriptor;

bool Given(const Arguments& args, const std::string& option) {
  return args.values.contains(option) && args.Has(option);
}

absl::StatusOr<v1::CreateChangeRequestRequest> TermsOf(const Arguments& args) {
  v1::CreateChangeRequestRequest terms;
  if (Given(args, "--message")) terms.set_reason(args.Text("--message"));
  if (args.Has("--reason")) terms.set_reason(args.Text("--reason"));
  terms.set_emergency(args.Has("--emergency"));
  if (args.Has("--at")) {
    ASSIGN_OR_RETURN(*terms.mutable_schedule_time(), TimestampOf(args, "--at", Tense::kFuture));
  }
  if (Given(args, "--revert-after")) {
    ASSIGN_OR_RETURN(*terms.mutable_revert_after(), DurationOf(args, "--revert-after"));
  }
  return terms;
}

// Null for a call that cannot be put off.
const Field* ActionFieldFor(const rpc::Message& request) {
  const google::protobuf::Descriptor& action = *v1::Action::descriptor();
  for (int i = 0; i < action.field_count(); ++i) {
    if (action.field(i)->message_type() == request.GetDescriptor()) return action.field(i);
  }
  return nullptr;
}

bool IsRehearsal(const rpc::Message& request) {
  return request.GetReflection()->GetBool(
      request, request.GetDescriptor()->FindFieldByName("validate_only"));
}

// The name of what a call is about. An update has it in the resource that it carries.
// NOLINTNEXTLINE(misc-no-recursion): as deep as our own message types.
std::string SubjectOf(const rpc::Message& request) {
  const Field& first = *request.GetDescriptor()->field(0);
  return first.message_type() == nullptr
             ? request.GetReflection()->GetString(request, &first)
             : SubjectOf(request.GetReflection()->GetMessage(request, &first));
}

// The app that a service belongs to, or is about to.
absl::StatusOr<Id> AppOfService(const Portal& portal, const v1::Action& action,
                                const ResourceName& name) {
  const std::string& given = (action.has_create_service() ? action.create_service().service()
                                                          : action.update_service().service())
                                 .app();
  if (!given.empty()) return Id::Parse(IdKind::kApp, given);
  const auto service = portal.Get<v1::GetServiceRequest, v1::Service>(name.Service().str());
  if (absl::IsNotFound(service.status())) return Id::Parse(IdKind::kApp, name.service.str());
  RETURN_IF_ERROR(service.status());
  if (!service->app().empty()) return Id(service->app());
  return Error(reasons::kInvalidField,
               "a change request belongs to an app, and this service has none; ",
               "give it one with `serin service update ", name.service.str(), "/", name.env.str(),
               " --app APP --reason TEXT`");
}

class ApprovalInterceptor {
 public:
  ApprovalInterceptor(v1::CreateChangeRequestRequest terms, Invocation& run)
      : terms_(std::move(terms)), run_(run) {}

  absl::Status Send(const Portal& portal, const rpc::Message& request, rpc::Message& response) {
    const Field* field = ActionFieldFor(request);
    if (field == nullptr || IsRehearsal(request)) return portal.CallInto(request, response);
    if (!IsAskedFor()) {
      absl::Status status = portal.CallInto(request, response);
      if (!HasReason(status, reasons::kApprovalRequired) || terms_.reason().empty()) return status;
    }
    v1::Action::GetReflection()->MutableMessage(terms_.mutable_action(), field)->CopyFrom(request);
    ASSIGN_OR_RETURN(ResourceName subject, ResourceName::Parse(SubjectOf(request)));
    if (!subject.service.empty()) {
      ASSIGN_OR_RETURN(subject.app, AppOfService(portal, terms_.action(), subject));
    }
    terms_.set_parent(ResourceName{.app = subject.app}.str());
    ASSIGN_OR_RETURN(v1::ChangeRequest opened, portal.Call<v1::ChangeRequest>(terms_));
    if (!opened.reply().UnpackTo(&response)) {
      put_off_ = std::move(opened);
      return absl::CancelledError("put off");
    }
    if (opened.has_revert_time()) {
      run_.Note("It will be reverted at ", TimeText(opened.revert_time()), "; see ",
                RequestCommandText("show", opened.name()), ".");
    }
    return absl::OkStatus();
  }

  const std::optional<v1::ChangeRequest>& put_off() const { return put_off_; }

 private:
  bool IsAskedFor() const {
    return run_.args().Has("--reason") || terms_.emergency() || terms_.has_schedule_time() ||
           terms_.has_revert_after();
  }

  v1::CreateChangeRequestRequest terms_;
  Invocation& run_;
  std::optional<v1::ChangeRequest> put_off_;
};

}  // namespace

Command Guarded(Command command, Revertible revertible) {
  command.parameters.insert(
      command.parameters.end(),
      {Option("--reason", "TEXT", "Why, for approvers and the audit trail"),
       Option("--at", "TIME", "Do it then: 2027-01-05T02:00Z, or 2h from now"),
       Flag("--emergency", "Go round approvals and freezes; needs the responder role")});
  if (revertible == Revertible::kYes) {
    command.parameters.push_back(
        Option("--revert-after", "DURATION", "Take the change out again after this long"));
  }
  command.conflicts.emplace_back("--at", "--emergency");
  if (std::ranges::count(command.parameters, "--wait", &Parameter::name) > 0) {
    command.conflicts.emplace_back("--at", "--wait");
  }
  command.run = [change = std::move(command.run)](Invocation& run) -> absl::Status {
    ASSIGN_OR_RETURN(v1::CreateChangeRequestRequest terms, TermsOf(run.args()));
    ApprovalInterceptor approvals(std::move(terms), run);
    run.set_interceptor(std::bind_front(&ApprovalInterceptor::Send, &approvals));
    absl::Status status = change(run);
    run.set_interceptor(nullptr);
    const std::optional<v1::ChangeRequest>& request = approvals.put_off();
    if (!request) return status;
    ReportRequest(*request, run);
    if (request->state() == v1::ChangeRequest::STATE_PENDING) run.set_exit_status(kExitUnapproved);
    return absl::OkStatus();
  };
  return command;
}

}  // namespace serin::cli
