#include <algorithm>
#include <tuple>

#include "absl/strings/str_join.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/output/table.h"
#include "client/cpp/log.h"
#include "serin/v1/clients.pb.h"

namespace serin::cli {
namespace {

std::string ClientStateText(const v1::Client& client) {
  std::string text =
      client.state() == v1::Client::STATE_UNSPECIFIED ? "waiting" : EnumWord(client.state());
  if (client.running_release() != 0 || !client.running_branch().empty()) {
    absl::StrAppend(&text, ", runs ", ReleaseText(client.running_release()));
    if (!client.running_branch().empty()) {
      absl::StrAppend(&text, " with ", client.running_branch(), "#",
                      client.running_branch_release());
    }
  }
  if (client.has_depart_time()) {
    absl::StrAppend(&text, client.said_goodbye() ? " (stopped " : " (left ",
                    TimeText(client.depart_time()), ")");
  } else if (client.replica_lost()) {
    text += " (reconnecting)";
  } else if (client.progress() == v1::Client::PROGRESS_NOT_WATCHING) {
    text += " (outdated, not watching)";
  } else if (client.progress() == v1::Client::PROGRESS_PENDING &&
             client.state() != v1::Client::STATE_RETRYING) {
    text += " (pending)";
  }
  if (!client.reason().empty()) absl::StrAppend(&text, ": ", sdk::OnOneLine(client.reason()));
  return text;
}

Row ClientRow(const v1::Client& client) {
  return {
      OrDash(client.id()),
      client.app() + "/" + client.cluster(),
      OrDash(client.ip()),
      OrDash(absl::StrJoin(client.labels(), ",")),
      EnumWord(client.protocol()),
      OrDash(client.access_key()),
      ReleaseText(client.release()),
      client.branch().empty() ? "-" : absl::StrCat(client.branch(), "#", client.branch_release()),
      ClientStateText(client)};
}

absl::Status ListClients(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(run.args()));
  v1::ListClientsRequest request;
  request.set_parent(target.str());
  request.set_show_departed(run.args().Has("--all"));
  ASSIGN_OR_RETURN(auto clients, run.List(request, &v1::ListClientsResponse::clients));
  std::ranges::sort(clients, {}, [](const v1::Client& client) {
    return std::tuple(client.has_depart_time(), client.state() != v1::Client::STATE_REJECTED,
                      absl::string_view(client.id()), absl::string_view(client.ip()));
  });
  run.ReportList(
      clients,
      {"ID", "APP/CLUSTER", "ADDRESS", "LABELS", "VIA", "KEY", "RELEASE", "BRANCH", "STATE"},
      ClientRow);
  return absl::OkStatus();
}

}  // namespace

Command ClientsCommand() {
  return {
      .name = "clients",
      .summary = "List live clients and the release that each has, rejections first",
      .details =
          "RELEASE and BRANCH are what the client was last sent. For a client that rejected\n"
          "that, STATE has the release that it goes on running.",
      .examples = {"serin clients shop/dev", "serin clients shop/dev@gray"},
      .parameters = {TargetParameter(), Flag("--all", "Include clients that left in the last day")},
      .run = ListClients};
}

}  // namespace serin::cli
