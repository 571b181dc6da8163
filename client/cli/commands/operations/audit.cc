#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/nacos/users.h"
#include "serin/v1/audit.pb.h"

namespace serin::cli {
namespace {

constexpr size_t kDefaultAuditLimit = 100;

std::string KindText(const v1::AuditEvent& event) {
  const std::string kind = EnumWord(event.kind());
  if (event.kind() == v1::AuditEvent::KIND_EMERGENCY) return absl::AsciiStrToUpper(kind);
  if (event.count() > 1) return absl::StrCat(kind, " (", event.count(), " times)");
  return event.exemptions().empty()
             ? kind
             : absl::StrCat(kind, " (", absl::StrJoin(event.exemptions(), ", "), ")");
}

std::string ActorText(const v1::AuditEvent& event) {
  return event.actor().empty() ? "-" : UserText(event.actor(), event.on_behalf_of());
}

// "Publish" for "serin.v1.ReleaseService.Publish".
std::string MethodText(const v1::AuditEvent& event) {
  const std::string& method = event.method();
  return absl::StartsWith(method, "serin.") ? method.substr(method.rfind('.') + 1) : method;
}

absl::StatusOr<std::string> AuditedResourceOf(const std::string& text) {
  if (ResourceName::Parse(text).ok()) return text;
  ASSIGN_OR_RETURN(const ResourceName parent, ParseParent(text));
  return parent.str();
}

absl::StatusOr<v1::ListAuditEventsRequest> AuditQueryOf(const Arguments& args) {
  v1::ListAuditEventsRequest request;
  if (args.Has("RESOURCE")) {
    ASSIGN_OR_RETURN(*request.mutable_resource(), AuditedResourceOf(args.Text("RESOURCE")));
  }
  if (args.Text("--actor").starts_with(nacos::LabelOfUser(""))) {
    request.set_actor("users/" + args.Text("--actor"));
  } else if (args.Has("--actor")) {
    ASSIGN_OR_RETURN(*request.mutable_actor(), UserName(args.Text("--actor")));
  }
  if (args.Has("--since")) {
    ASSIGN_OR_RETURN(*request.mutable_start_time(), TimestampOf(args, "--since", Tense::kPast));
  }
  if (args.Has("--until")) {
    ASSIGN_OR_RETURN(*request.mutable_end_time(), TimestampOf(args, "--until", Tense::kPast));
  }
  request.set_exemption(args.Text("--exemption"));
  if (!args.Has("--kind")) return request;
  v1::AuditEvent::Kind kind = v1::AuditEvent::KIND_UNSPECIFIED;
  v1::AuditEvent::Kind_Parse("KIND_" + absl::AsciiStrToUpper(args.Text("--kind")), &kind);
  if (kind == v1::AuditEvent::KIND_UNSPECIFIED) {
    return Error(reasons::kInvalidField, Quote(args.Text("--kind")),
                 " is not a kind: choose change, refusal, reveal or emergency");
  }
  request.set_kind(kind);
  return request;
}

absl::Status ListAuditEvents(Invocation& run) {
  ASSIGN_OR_RETURN(const v1::ListAuditEventsRequest request, AuditQueryOf(run.args()));
  const size_t limit = LimitOf(run.args(), kDefaultAuditLimit);
  ASSIGN_OR_RETURN(auto events, run.List(request, &v1::ListAuditEventsResponse::events, limit + 1));
  const bool has_more = events.size() > limit;
  if (has_more) events.pop_back();
  run.ReportList(events, {"EVENT", "TIME", "KIND", "ACTOR", "METHOD", "RESOURCE", "MESSAGE"},
                 [](const v1::AuditEvent& event) -> Row {
                   return {absl::StrCat(event.id()),
                           TimeText(event.time()),
                           KindText(event),
                           ActorText(event),
                           MethodText(event),
                           DisplayName(event.resource()),
                           Shorten(event.message(), 100)};
                 });
  if (has_more) run.Note("There are older ones: raise --limit, or give --until.");
  return absl::OkStatus();
}

absl::Status ShowAuditEvent(Invocation& run) {
  v1::GetAuditEventRequest request;
  request.set_id(run.args().Number("EVENT"));
  ASSIGN_OR_RETURN(const auto event, run.Call<v1::AuditEvent>(request));
  std::vector<Row> rows{{"Event:", absl::StrCat(event.id())},
                        {"Time:", TimeText(event.time())},
                        {"Last time:", event.has_last_time() ? TimeText(event.last_time()) : ""},
                        {"Kind:", KindText(event)},
                        {"Actor:", ActorText(event)},
                        {"Token:", event.token()},
                        {"Method:", event.method()},
                        {"Resource:", event.resource()},
                        {"Message:", event.message()},
                        {"Change request:", event.change_request()},
                        {"Request:", event.request()}};
  std::erase_if(rows, [](const Row& row) { return row.back().empty(); });
  v1::DiffResponse diff;
  *diff.mutable_changes() = event.changes();
  const ResourceName resource = ParsedOrEmpty(event.resource());
  const bool is_of_file = event.changes_size() == 1 && event.changes(0).key() == kContentKey;
  if (is_of_file && FormatOf(resource.ns.str()) != Format::kProperties)
    diff.set_format(v1::FORMAT_TEXT);
  std::vector<Line> lines = Tabulate(rows);
  for (Line& line : DiffLines(diff)) lines.push_back(std::move(line));
  run.Report(event, lines);
  return absl::OkStatus();
}

}  // namespace

Command AuditCommand() {
  return {
      .name = "audit",
      .summary = "See who did what, what was refused, and who saw a secret",
      .details = "An owner sees the events of what they own. An administrator sees all events.",
      .subcommands = {
          {.name = "list",
           .summary = "List events, newest first",
           .examples = {"serin audit list shop/prod --since 2d",
                        "serin audit list --kind emergency", "serin audit list users/ada"},
           .parameters =
               {Optional(Positional("RESOURCE",
                                    "APP[/ENV[/CLUSTER[/NAMESPACE]]], or an API resource name")),
                Option("--actor", "USER", "Show only this user's"),
                Option("--since", "TIME",
                       "Only events since this time: 2027-01-05T02:00Z, or 2h for two hours ago"),
                Option("--until", "TIME", "Only events before this time"),
                Option("--kind", "KIND", "change, refusal, reveal or emergency"),
                Option("--exemption", "NAME",
                       "Only changes that skipped approval by this exemption, such as revoke-key"),
                LimitOption("List only the newest N; by default 100")},
           .run = ListAuditEvents},
          {.name = "show",
           .summary = "Show an event, with its request and the values that it changed",
           .examples = {"serin audit show 1234"},
           .parameters = {Typed(Parameter::Type::kNumber,
                                Positional("EVENT", "The event's number"))},
           .run = ShowAuditEvent},
      }};
}

}  // namespace serin::cli
