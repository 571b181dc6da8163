#include "client/cli/output/hints.h"

#include <array>

#include "common/status/error.h"

namespace serin::cli {
namespace {

struct Hint {
  Reason reason;
  const char* text;
};

constexpr auto kHints = std::to_array<Hint>({
    {reasons::kUnauthenticated, "get a new token, then set SERIN_TOKEN or run `serin login`"},
    {reasons::kAccessKeyNeeded,
     "pass one as --access-key or SERIN_ACCESS_KEY; `serin key create APP/ENV` makes one"},
    {reasons::kPermissionDenied,
     "`serin whoami` shows your roles; an owner can add one with `serin grant add`"},
    {reasons::kNotFound,
     "see what exists with a list command, such as `serin app list`, "
     "`serin namespace list APP/ENV` or `serin history TARGET`"},
    {reasons::kKeyNotFound,
     "keys are case-sensitive; `serin export TARGET` shows the draft's, and `serin get TARGET` "
     "the published ones"},
    {reasons::kNotPublished, "publish the draft with `serin publish TARGET`"},
    {reasons::kBranchExists, "see `serin branch list TARGET`, and `serin branch --help`"},
    {reasons::kStaleEtag, "review it again with `serin diff` or the `show` command, then retry"},
    {reasons::kStaleRelease, "see what happened with `serin history TARGET`, then decide again"},
    {reasons::kDatabaseConflict, "nothing was changed; run the command again"},
    {reasons::kInUse, "--force deletes it anyway"},
    {reasons::kBranchEnded, "start another with `serin branch create TARGET`"},
    {reasons::kNothingToPromote, "run `serin publish TARGET@BRANCH`"},
    {reasons::kPromoteConflict,
     "`serin history TARGET` shows the parent's changes; --force replaces them with the branch's"},
    {reasons::kNoEarlierRelease, "`serin history TARGET` lists the releases that --to can name"},
    {reasons::kLastAdministrator, "run `serin grant add USER --role administrator`"},
    {reasons::kOutcomeUnknown, "check whether the change was made before you repeat it"},
    {reasons::kDatabaseUnavailable, "try again shortly; clients are still served"},
    {reasons::kAdminUnavailable, "try again shortly; clients are still served"},
});

}  // namespace

absl::string_view HintFor(const absl::Status& failure) {
  for (const Hint& hint : kHints) {
    if (HasReason(failure, hint.reason)) return hint.text;
  }
  return "";
}

}  // namespace serin::cli
