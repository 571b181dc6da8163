#include "client/cli/commands/rollouts/metrics.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "serin/v1/metrics.pb.h"

namespace serin::cli {
namespace {

std::string FoundText(const v1::FindSeriesResponse::App& app) {
  if (!app.has_series()) return app.message().empty() ? "none found" : app.message();
  const std::string& requests = app.series().requests();
  return absl::StrCat(requests.substr(0, requests.find('{')), " by ", app.series().label(),
                      app.interval_seconds() > 0
                          ? absl::StrCat(", every ", app.interval_seconds(), "s")
                          : ", idle");
}

Row SeriesRow(const v1::FindSeriesResponse::App& app) {
  return {LastId(app.name()), absl::StrCat(app.clients()), absl::StrCat(app.reporting()),
          absl::StrCat(app.measured()), FoundText(app)};
}

absl::Status FindSeries(Invocation& run) {
  const std::string where = run.args().Text("WHERE");
  if (!absl::StrContains(where, '/')) {
    ASSIGN_OR_RETURN(const std::string env, EnvironmentName(where));
    return ReportSeries(env, "", run);
  }
  ASSIGN_OR_RETURN(const ResourceName target, ParseTarget(where));
  return ReportSeries(target.AppEnvironment().str(), "", run);
}

void ReportOwnSeries(const v1::Series& series, Invocation& run) {
  if (series.requests().empty()) {
    run.Report(series, "It has no series of its own, so the usual ones are looked for.");
    return;
  }
  std::vector<Row> rows{{"Requests:", series.requests()}};
  for (const std::string& errors : series.errors()) rows.push_back({"Errors:", errors});
  rows.push_back({"Latency:", OrDash(series.latency())});
  rows.push_back({"Label:", series.label().empty() ? "instance or pod" : series.label()});
  run.Report(series, Tabulate(rows));
}

absl::Status ShowSeries(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string app, AppName(run.args().Text("APP")));
  ASSIGN_OR_RETURN(const auto series, run.Get<v1::GetAppSeriesRequest, v1::Series>(app));
  ReportOwnSeries(series, run);
  return absl::OkStatus();
}

absl::Status SaveSeries(v1::SetAppSeriesRequest request, Invocation& run) {
  ASSIGN_OR_RETURN(*request.mutable_name(), AppName(run.args().Text("APP")));
  ASSIGN_OR_RETURN(const auto series, run.Call<v1::Series>(request));
  ReportOwnSeries(series, run);
  run.Advise("See what is found with `serin metrics find ", run.args().Text("APP"), "/ENV`.");
  return absl::OkStatus();
}

absl::Status SetSeries(Invocation& run) {
  const Arguments& args = run.args();
  if (!args.Has("--requests")) return Error(reasons::kInvalidField, "give at least --requests");
  v1::SetAppSeriesRequest request;
  v1::Series& series = *request.mutable_series();
  series.set_requests(args.Text("--requests"));
  for (const std::string& errors : args.All("--errors")) series.add_errors(errors);
  series.set_latency(args.Text("--latency"));
  series.set_label(args.Text("--label"));
  return SaveSeries(std::move(request), run);
}

absl::Status ClearSeries(Invocation& run) { return SaveSeries({}, run); }

}  // namespace

absl::Status ReportSeries(const std::string& parent, const std::string& endpoint, Invocation& run) {
  v1::FindSeriesRequest request;
  request.set_parent(parent);
  request.set_endpoint(endpoint);
  ASSIGN_OR_RETURN(const auto apps, run.List(request, &v1::FindSeriesResponse::apps));
  if (apps.empty() && !run.json()) {
    run.Note("There is no live client to look for.");
  } else {
    run.ReportList(apps, {"APP", "CLIENTS", "REPORTING", "IN PROMETHEUS", "SERIES"}, SeriesRow);
  }
  return absl::OkStatus();
}

Command MetricsCommand() {
  const Parameter app = Positional("APP", "The app");
  return {.name = "metrics",
          .summary = "See or name the Prometheus series by which rollouts compare clients",
          .details =
              "An environment gets its Prometheus from `serin env update ENV --metrics ENDPOINT`.",
          .subcommands = {
              {.name = "find",
               .summary = "Show which series a rollout would read, and for how many live clients",
               .details = "REPORTING counts the clients that report their requests themselves.",
               .examples = {"serin metrics find prod", "serin metrics find shop/prod"},
               .parameters = {Positional("WHERE", "ENV, or APP/ENV")},
               .run = FindSeries},
              {.name = "set",
               .summary = "Name an app's own series, in place of the usual ones",
               .details = "Each is a metric's name, with or without matchers.",
               .examples = {"serin metrics set shop --requests jobs_total --errors "
                            "'jobs_total{result=\"failed\"}' --latency job_seconds"},
               .parameters =
                   {app, Option("--requests", "SERIES", "A counter of all requests"),
                    Repeated(Option("--errors", "SERIES", "A counter of those that failed")),
                    Option("--latency", "SERIES",
                           "A histogram or summary of their times, without _sum or _count"),
                    Option("--label", "NAME",
                           "The label with a client's id or address; by default instance or pod")},
               .run = SetSeries},
              {.name = "show",
               .summary = "Show an app's own series",
               .examples = {"serin metrics show shop"},
               .parameters = {app},
               .run = ShowSeries},
              {.name = "clear",
               .summary = "Go back to the usual series",
               .examples = {"serin metrics clear shop"},
               .parameters = {app},
               .run = ClearSeries},
          }};
}

}  // namespace serin::cli
