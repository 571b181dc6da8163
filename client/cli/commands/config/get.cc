#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "client/cli/output/values.h"
#include "common/base/quote.h"

namespace serin::cli {
namespace {

std::string LayerText(const v1::ResolveResponse::Layer& layer) {
  std::string text = DisplayName(layer.release());
  const absl::StatusOr<ResourceName> name = ResourceName::Parse(layer.release());
  if (name.ok()) absl::StrAppend(&text, ", cluster ", name->cluster.str());
  if (layer.is_public()) absl::StrAppend(&text, ", public namespace");
  if (layer.whole_file()) absl::StrAppend(&text, ", a whole file");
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
      lines.push_back({is_file && entry.key() == kContentKey
                           ? "  the whole file"
                           : "  " + AsProperty(entry.key(), entry.value())});
    }
    if (lines.size() == without_values) lines.push_back({"  (nothing)"});
  }
  return lines;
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
  for (const std::string& profiles : args.All("--profile")) {
    for (const absl::string_view profile : absl::StrSplit(profiles, ',', absl::SkipWhitespace()))
      request.add_profiles(std::string(absl::StripAsciiWhitespace(profile)));
  }
  if (args.Has("KEY")) request.set_key(args.Text("KEY"));
  request.set_by_key(args.Has("--explain") && !args.Has("KEY"));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  WarnIfClusterIsUnknown(portal, target, run);
  ASSIGN_OR_RETURN(const auto view, portal.Call<v1::ResolveResponse>(request));
  if (request.profiles().empty() && !view.left_out_profiles().empty()) {
    run.Warn("this leaves out the sections for ",
             QuoteSome({view.left_out_profiles().begin(), view.left_out_profiles().end()}),
             "; name the active profiles with --profile");
  }
  if (args.Has("--explain")) {
    run.Report(view, Explanation(view));
    return absl::OkStatus();
  }

  KeyValues values;
  for (const auto& entry : view.entries())
    values.emplace_back(request.has_key() ? request.key() : entry.key(), entry.value());
  const Format format = FromProto(view.format());
  if (run.json()) {
    run.ReportJson(
        nlohmann::json(std::map<std::string, std::string>(values.begin(), values.end())).dump());
  } else if (args.Has("KEY") && (format == Format::kProperties || request.key() != kContentKey)) {
    run.out().Write(values.front().second + "\n");
  } else {
    run.out().Write(AsFile(format, values));
  }
  return absl::OkStatus();
}

}  // namespace

Command GetCommand() {
  return {.name = "get",
          .summary = "Print what a client is served",
          .details =
              "Asks the portal, so the answer is always current and no client is recorded. The\n"
              "options describe the client, for branch rules to match. With TARGET@BRANCH, prints\n"
              "what that branch's clients get, and takes no --data-center.",
          .examples = {"serin get shop/dev", "serin get shop/dev timeout --client-id web-1",
                       "serin get shop/dev --label canary --explain",
                       "serin get shop/dev/default/application.yml db.host --profile prod"},
          .parameters = WithClientOptions(
              {TargetParameter(),
               Optional(Positional(
                   "KEY", "Print only the value of this key or path, and fail if there is none")),
               Repeated(Option("--profile", "NAME",
                               "Apply this Spring profile's sections, and leave out the others")),
               Flag("--explain", "Say which release, cluster and branch rule gave each value")}),
          .run = GetValues};
}

}  // namespace serin::cli
