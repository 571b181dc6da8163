#include "client/cli/commands/config/app_access.h"

#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "common/base/macros.h"

namespace serin::cli {
namespace {

template <bool kOpen>
absl::Status SetAppAccess(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, AppEnvironmentOf(run.args()));
  v1::SetAppAccessRequest request;
  request.set_name(name.str());
  request.set_open(kOpen);
  if constexpr (!kOpen) request.set_force(run.args().Has("--force"));
  ASSIGN_OR_RETURN(const auto access, run.Call<v1::AppAccess>(request));
  run.Report(access, absl::StrCat(name.target(), " is ", AccessText(access), "."));
  return absl::OkStatus();
}

Parameter AppEnvironmentParameter() { return Positional("APP/ENV", "The app, in one environment"); }

}  // namespace

absl::StatusOr<std::vector<v1::AppAccess>> FetchAppAccess(const Portal& portal,
                                                          const std::string& parent) {
  v1::ListAppAccessRequest request;
  request.set_parent(parent);
  return portal.List(request, &v1::ListAppAccessResponse::apps);
}

std::string AccessText(const v1::AppAccess& access) {
  const char* source = "like its environment";
  if (access.source() == v1::AppAccess::SOURCE_APP) source = "by its own setting";
  if (access.source() == v1::AppAccess::SOURCE_ENFORCED_KEY) source = "by an enforced key";
  return absl::StrCat(access.open() ? "open to anybody, " : "closed, ", source);
}

Command OpenAppCommand() {
  return Guarded({.name = "open",
                  .summary = "Serve an app's clients without an access key, in one environment",
                  .details =
                      "Anybody who reaches a config service can then read its configuration,\n"
                      "except releases with secrets, and register its services.",
                  .examples = {"serin app open shop/prod"},
                  .parameters = {AppEnvironmentParameter()},
                  .run = SetAppAccess<true>});
}

Command CloseAppCommand() {
  return Guarded({.name = "close",
                  .summary = "Refuse an app's clients that have no access key, in one environment",
                  .examples = {"serin app close shop/dev"},
                  .parameters = {AppEnvironmentParameter(),
                                 Flag("--force", "Even if live clients have no access key")},
                  .run = SetAppAccess<false>});
}

}  // namespace serin::cli
