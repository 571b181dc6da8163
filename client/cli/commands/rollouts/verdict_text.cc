#include "client/cli/commands/rollouts/verdict_text.h"

#include <algorithm>

#include "absl/strings/str_join.h"

#include "client/cli/commands/describe.h"
#include "common/model/api/time.h"

namespace serin::cli {
namespace {

std::string CohortText(const v1::Verdict::Cohort& cohort, absl::string_view side) {
  std::vector<std::string> counts;
  const auto add = [&counts](int count, absl::string_view what) {
    if (count > 0) counts.push_back(absl::StrCat(count, " ", what));
  };
  add(cohort.rejected(), "rejected");
  add(cohort.vanished(), "vanished");
  add(cohort.restarting(), "restarting");
  add(cohort.pending(), "pending");
  add(cohort.with_traffic(), "with traffic");
  add(cohort.clients() - cohort.reporting(), "cannot reject");
  return absl::StrCat(cohort.clients(), " ", side,
                      counts.empty() ? "" : " (" + absl::StrJoin(counts, ", ") + ")");
}

std::string BakeNumbers(const v1::Verdict& verdict) {
  std::string time = verdict.has_bake()
                         ? absl::StrCat(DurationText(rpc::FromProto(verdict.baked())), " of ",
                                        DurationText(rpc::FromProto(verdict.bake())))
                         : "";
  // A gate in a rollout without a branch looks at no clients.
  if (!verdict.has_on_branch()) return time;
  return absl::StrCat(
      time, time.empty() ? "" : ", ", CohortText(verdict.on_branch(), "on the branch"), ", ",
      CohortText(verdict.off_branch(), "off it"),
      verdict.uncounted() == 0 ? "" : absl::StrCat(", ", verdict.uncounted(), " not counted"));
}

std::string TroubleText(const v1::Verdict::Suspect& suspect) {
  switch (suspect.trouble()) {
    case v1::Verdict::Suspect::TROUBLE_REJECTED:
      return suspect.client().reason().empty() ? "rejected it"
                                               : "rejected it: " + suspect.client().reason();
    case v1::Verdict::Suspect::TROUBLE_VANISHED:
      return "took it and vanished";
    case v1::Verdict::Suspect::TROUBLE_RESTARTING:
      return "keeps restarting";
    case v1::Verdict::Suspect::TROUBLE_PENDING:
      return "has not confirmed it";
    case v1::Verdict::Suspect::TROUBLE_STRANDED:
      return "has not been seen since its config replica went away";
    case v1::Verdict::Suspect::TROUBLE_ERRORS:
      return "had more errors with it";
    case v1::Verdict::Suspect::TROUBLE_SLOW:
      return "was slower with it";
    case v1::Verdict::Suspect::TROUBLE_SILENT:
      return "all but stopped serving with it";
    case v1::Verdict::Suspect::TROUBLE_NEEDS_RESTART:
      return suspect.client().reason().empty() ? "needs a restart"
                                               : "needs a restart for " + suspect.client().reason();
    default:
      return "is in trouble";
  }
}

std::string SuspectText(const v1::Verdict::Suspect& suspect) {
  const v1::Client& client = suspect.client();
  return absl::StrCat(client.id().empty() ? client.ip() : client.id() + " (" + client.ip() + ")",
                      " ", TroubleText(suspect));
}

std::string ReadingText(const v1::Verdict::Reading& reading) {
  std::vector<std::string> numbers;
  if (reading.has_value()) numbers.push_back(absl::StrCat("value ", reading.value()));
  if (reading.has_min() || reading.has_max()) numbers.push_back("healthy " + BoundsText(reading));
  if (reading.series() > 0) numbers.push_back(absl::StrCat(reading.series(), " series"));
  return absl::StrCat("gate ", reading.gate(), ": ", EnumWord(reading.outcome()),
                      numbers.empty() ? "" : " (" + absl::StrJoin(numbers, ", ") + ")",
                      reading.message().empty() ? "" : ": ", reading.message());
}

}  // namespace

std::string DurationText(absl::Duration span) {
  const absl::Duration unit = span < absl::Seconds(10) ? absl::Milliseconds(100) : absl::Seconds(1);
  return span < unit ? "0s" : absl::FormatDuration(absl::Trunc(span, unit));
}

std::string BakeText(const v1::Verdict& verdict) {
  constexpr int kWidth = 20;
  const absl::Duration bake = rpc::FromProto(verdict.bake());
  const absl::Duration baked = rpc::FromProto(verdict.baked());
  std::string bar(baked >= bake ? kWidth : std::max<int64_t>(0, kWidth * baked / bake), '#');
  bar.resize(kWidth, '.');
  return absl::StrCat("[", bar, "] ", BakeNumbers(verdict));
}

std::vector<Line> VerdictLines(const v1::Verdict& verdict) {
  std::vector<Line> lines{{(verdict.has_bake() ? "  baked " : "  ") + BakeNumbers(verdict)}};
  if (!verdict.traffic_source().empty())
    lines.push_back({"  requests from " + verdict.traffic_source()});
  for (const v1::Verdict::Suspect& suspect : verdict.suspects()) {
    lines.push_back({"  " + SuspectText(suspect)});
  }
  for (const v1::Verdict::Reading& reading : verdict.readings()) {
    lines.push_back({"  " + ReadingText(reading)});
  }
  return lines;
}

}  // namespace serin::cli
