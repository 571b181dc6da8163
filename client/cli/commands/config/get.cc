#include <algorithm>
#include <map>

#include "nlohmann/json.hpp"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "client/cli/output/values.h"
#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::cli {
namespace {

std::string LayerText(const v1::ResolveResponse::Layer& layer) {
  std::string text = DisplayName(layer.release());
  const absl::StatusOr<ResourceName> name = ResourceName::Parse(layer.release());
  if (name.ok()) absl::StrAppend(&text, ", cluster ", name->cluster.str());
  if (layer.is_public()) absl::StrAppend(&text, ", public namespace");
  if (!layer.matched_by().empty()) absl::StrAppend(&text, ", picked by ", layer.matched_by());
  return text;
}

// The values under a heading for each layer, from the bottom up.
std::vector<Line> Explanation(const v1::ResolveResponse& view) {
  const bool is_file = FromProto(view.format()) != Format::kProperties;
  std::vector<Line> lines;
  for (int layer = 0; layer < view.layers_size(); ++layer) {
    lines.push_back({"From " + LayerText(view.layers(layer)) + ":", Colour::kCyan});
    const size_t without_values = lines.size();
    for (const v1::ResolveResponse::Entry& entry : view.entries()) {
      if (entry.layer() != layer) continue;
      lines.push_back(
          {is_file ? "  the whole file" : "  " + AsProperty(entry.key(), entry.value())});
    }
    if (lines.size() == without_values) lines.push_back({"  (nothing)"});
  }
  return lines;
}

absl::Status KeepOnlyKey(const std::string& key, v1::ResolveResponse& view) {
  auto& entries = *view.mutable_entries();
  const auto is_another = [&key](const auto& entry) { return entry.key() != key; };
  entries.erase(std::remove_if(entries.begin(), entries.end(), is_another), entries.end());
  if (!entries.empty()) return absl::OkStatus();
  return Error(reasons::kKeyNotFound, "this client is served no key ", Quote(key));
}

absl::Status GetValues(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(args));
  v1::ResolveRequest request;
  request.set_name(target.str());
  request.set_client_id(args.Text("--client-id"));
  request.set_ip(args.Text("--ip"));
  request.set_data_center(args.Text("--data-center"));
  for (const std::string& label : args.All("--label")) request.add_labels(label);
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  WarnIfClusterIsUnknown(portal, target, run);
  ASSIGN_OR_RETURN(auto view, portal.Call<v1::ResolveResponse>(request));
  if (args.Has("KEY")) RETURN_IF_ERROR(KeepOnlyKey(args.Text("KEY"), view));
  if (args.Has("--explain")) {
    run.Report(view, Explanation(view));
    return absl::OkStatus();
  }

  KeyValues values;
  for (const auto& entry : view.entries()) values.emplace_back(entry.key(), entry.value());
  const Format format = FromProto(view.format());
  if (run.json()) {
    run.ReportJson(
        nlohmann::json(std::map<std::string, std::string>(values.begin(), values.end())).dump());
  } else if (args.Has("KEY") && format == Format::kProperties) {
    run.out().Write(values.front().second + "\n");
  } else {
    run.out().Write(AsFile(format, values));
  }
  return absl::OkStatus();
}

}  // namespace

Command GetCommand() {
  return {
      .name = "get",
      .summary = "Print what a client is served",
      .details =
          "Asks the portal, so the answer is always current and no client is recorded. The\n"
          "options describe the client, for branch rules to match. With TARGET@BRANCH, prints\n"
          "what that branch's clients get, and takes no --data-center.",
      .examples = {"serin get shop/dev", "serin get shop/dev timeout --client-id web-1",
                   "serin get shop/dev --label canary --explain"},
      .parameters = WithClientOptions(
          {TargetParameter(),
           Optional(Positional("KEY", "Print only this key's value, and fail if there is none")),
           Flag("--explain", "Say which release, cluster and branch rule gave each value")}),
      .run = GetValues};
}

}  // namespace serin::cli
