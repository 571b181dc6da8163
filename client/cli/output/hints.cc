#include "client/cli/output/hints.h"

#include <array>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"

namespace serin::cli {
namespace {

struct Hint {
  Reason reason;
  const char* text;
  // Narrows the hint to messages that have these words or, after ^, a clause that starts with them.
  absl::string_view about;
};

// The first that fits is shown.
constexpr auto kHints = std::to_array<Hint>({
    {reasons::kUnauthenticated, "get a new token, then set SERIN_TOKEN or run `serin login`"},
    {reasons::kAccessKeyNeeded,
     "pass one as --access-key or SERIN_ACCESS_KEY; `serin key create APP/ENV` makes one"},
    {reasons::kPermissionDenied,
     "your user has the role, but this token is limited, as `serin whoami` shows; use another "
     "token",
     "with this token's limits"},
    {reasons::kPermissionDenied,
     "`serin whoami` shows your roles; an owner can add one with `serin grant add`"},
    {reasons::kNotFound,
     "`serin get TARGET` reads it; `serin namespace override TARGET` lets you set keys over it",
     "does not override"},
    {reasons::kNotFound, "`serin namespace list --public` shows them", "^public namespace "},
    {reasons::kNotFound, "`serin grant list USER` shows what is granted", "has no grant "},
    {reasons::kNotFound, "`serin group list` shows the groups", "^group "},
    {reasons::kNotFound, "`serin webhook list` shows the webhooks", "^webhook "},
    {reasons::kNotFound, "`serin freeze list` shows the freezes", "^freeze "},
    {reasons::kNotFound, "`serin request list --all` shows the requests", "^change request "},
    {reasons::kNotFound, "`serin schema set` gives it one", "has no schema"},
    {reasons::kNotFound, "`serin secret list TARGET` shows what is secret, and shared", "secret"},
    {reasons::kServiceHasNoApp, "run `serin service update SERVICE/ENV --app APP --reason TEXT`"},
    {reasons::kApprovalRequired, "see `serin env update --help`, and its --required-approvals",
     "an environment can be deleted"},
    {reasons::kApprovalRequired, "see `serin key create --help`, and its --mode",
     "create the key in observe mode"},
    {reasons::kApprovalRequired, "`serin nacos user update` with --reason TEXT opens one",
     "create the user with no permissions"},
    {reasons::kApprovalRequired, "add --reason TEXT, which opens one"},
    {reasons::kInvalidField, "add --reason TEXT", "request needs a reason"},
    {reasons::kFrozen, "`serin freeze list` shows the freezes", "an environment can be deleted"},
    {reasons::kFrozen, "`serin nacos user update` takes --at and --emergency",
     "create the user with no permissions"},
    {reasons::kFrozen, "--at schedules it for later; a responder can go ahead with --emergency"},
    {reasons::kRestorePending,
     "`serin restore keep APP/ENV` brings the draft up to date; --force publishes it as it is",
     "the draft of"},
    {reasons::kRestorePending, "see `serin restore status`"},
    {reasons::kRequestState, "`serin request show APP NUMBER` says how it stands"},
    {reasons::kSchemaViolation, "`serin schema check TARGET` lists all that a draft breaks"},
    {reasons::kDrasticChange, "check `serin diff TARGET`, and add --force if you mean it"},
    {reasons::kInUse,
     "`serin key create APP/ENV` makes an access key; see `serin secret mark --help`",
     "would lose it"},
    {reasons::kNotFound, "`serin token list` shows the tokens", "^token "},
    {reasons::kNotFound, "`serin user list` shows the users; `serin user create USER` adds one",
     "^user "},
    {reasons::kNotFound, "`serin env list` shows the environments", "^environment "},
    {reasons::kNotFound,
     "`serin cluster list APP/ENV` shows the clusters; a target is APP/ENV[/CLUSTER[/NAMESPACE]]",
     "^cluster "},
    {reasons::kNotFound,
     "`serin branch list TARGET --all` shows the branches; `serin branch create TARGET` starts one",
     "^branch "},
    {reasons::kNotFound, "`serin rollout list APP` shows the rollouts", "^rollout "},
    {reasons::kNotFound, "`serin gate list APP` shows the gates; `serin gate create` adds one",
     "^gate "},
    {reasons::kNotFound,
     "`serin pipeline list APP` shows the pipelines, and `serin pipeline history` their versions",
     "^pipeline "},
    {reasons::kNotFound, "`serin service list ENV` shows the services, with tenants and groups",
     "^service "},
    {reasons::kNotFound, "`serin instance list SERVICE/ENV` shows the instances", "^instance "},
    {reasons::kNotFound, "`serin deploy APP/ENV` makes one", "has no workload"},
    {reasons::kNotFound, "--name chooses the workload", "^workload "},
    {reasons::kInvalidName, "--name chooses the workload", "workload"},
    {reasons::kAlreadyExists, "--name chooses the workload's name", "names would clash"},
    {reasons::kNotBound, "see `serin kube bind --help`"},
    {reasons::kNoStableVersion,
     "`serin deploy APP/ENV --wait` makes a normal release, and `serin canary status` shows it"},
    {reasons::kNoRoute, "run `serin deploy APP/ENV` with --gateway and --host, or with --mesh"},
    {reasons::kCanaryInProgress, "see `serin canary status APP/ENV`, then `ratify` or `retract`"},
    {reasons::kNoCanary,
     "`serin canary status APP/ENV` says how it stands; `serin deploy undo` takes back a ratified "
     "one"},
    {reasons::kInUse, "`serin workload list APP/ENV` shows them; see `serin workload delete`",
     "^the binding "},
    {reasons::kNotFound, "see `serin endpoint create --help`, and its --on", "has no endpoint "},
    {reasons::kNotFound, "`serin endpoint list` shows the endpoints", "^endpoint "},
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
    {reasons::kInUse, "`serin clients TARGET` shows who reads it; --force goes ahead",
     "^live Nacos clients"},
    {reasons::kInUse, "see `serin env update --help`", "of the environment"},
    {reasons::kInUse, "--force publishes it anyway", "Java client cannot load"},
    {reasons::kUnpublishedChanges,
     "`serin diff TARGET` shows the edit; see `serin discard`, or add --force",
     "which the rollback changes too"},
    {reasons::kInvalidField, "add --whole-file", "import it as a whole file"},
    {reasons::kInvalidField, "run `serin split TARGET`", "split it into keys"},
    {reasons::kInUse, "see `serin strategy update --help`", "used by strategy"},
    {reasons::kInUse, "see `serin webhook delete`", "used by the webhook"},
    {reasons::kInUse, "see `serin gate update` and `serin gate delete`", "^endpoint "},
    {reasons::kInUse, "`serin instance list SERVICE/ENV` shows them", "^service "},
    {reasons::kEphemeral, "see `serin instance drain --help`"},
    {reasons::kInUse, "see `serin key update --help`", "has an enforced access key"},
    {reasons::kInUse, "`serin key create APP/ENV` makes a key; --force goes ahead without",
     "access key"},
    {reasons::kInUse, "--force deletes it anyway"},
    {reasons::kBranchEnded, "start another with `serin branch create TARGET`"},
    {reasons::kNothingToPromote, "run `serin publish TARGET@BRANCH`"},
    {reasons::kPromoteConflict,
     "`serin history TARGET` shows the parent's changes; `branch promote`, `rollout start`, "
     "`canary ratify` and `deploy undo` replace them if given --force"},
    {reasons::kNoEarlierRelease, "`serin history TARGET` lists the releases that --to can name"},
    {reasons::kLastAdministrator, "run `serin grant add USER --role administrator`"},
    {reasons::kRolloutInProgress,
     "follow it with `serin rollout show APP/ENV NUMBER --wait`, or end it with `serin rollout "
     "abort`"},
    {reasons::kRolloutStatus, "`serin rollout show APP/ENV NUMBER` says how it stands"},
    {reasons::kNothingToRollOut, "run `serin publish TARGET@BRANCH`", "^branch "},
    {reasons::kNothingToRollOut, "`serin clients TARGET` lists them", "^every live client "},
    {reasons::kNothingToRollOut, "run `serin publish TARGET`"},
    {reasons::kRolloutNeeded,
     "give the branch to fewer clients, and then `serin branch promote` it"},
    {reasons::kGateNeeded,
     "see `serin metrics find APP/ENV`; or add --gate NAME, or --liveness-only"},
    {reasons::kInvalidQuery, "correct the query, or store it untried with --force"},
    {reasons::kEndpointFailed, "`serin endpoint list` shows where it is", "cannot look for"},
    {reasons::kEndpointFailed,
     "`serin endpoint list` shows where it is; --force stores the query untried"},
    {reasons::kOutcomeUnknown, "check whether the change was made before you repeat it"},
    {reasons::kDatabaseUnavailable, "try again shortly; clients are still served"},
    {reasons::kAdminUnavailable, "try again shortly; clients are still served"},
});

// The commands for steps that the server, which also answers the console, advises in words. {} is
// the word that follows those in the message.
constexpr auto kAdvisedCommands = std::to_array<std::pair<absl::string_view, absl::string_view>>({
    {"; abandon the branch ", "serin branch abandon {}"},
    {"; remove the override ", "serin namespace override {} --remove"},
    {"; delete the cluster ", "serin cluster delete {}"},
    {"; split it into keys ", "serin split TARGET"},
    {"; quote it to keep it as text", "serin set TARGET KEY=VALUE --text"},
    {"; inherit a key ", "serin unset TARGET KEY --inherit"},
});

bool Fits(const Hint& hint, absl::string_view message) {
  absl::string_view words = hint.about;
  if (!absl::ConsumePrefix(&words, "^")) return absl::StrContains(message, words);
  return absl::StartsWith(message, words) || absl::StrContains(message, absl::StrCat(": ", words));
}

}  // namespace

std::string HintFor(absl::string_view message) {
  for (const auto& [words, command] : kAdvisedCommands) {
    const size_t at = message.rfind(words);
    if (at == absl::string_view::npos) continue;
    const absl::string_view rest = message.substr(at + words.size());
    return absl::StrCat("`", absl::StrReplaceAll(command, {{"{}", rest.substr(0, rest.find(' '))}}),
                        "` does that");
  }
  return "";
}

std::string HintFor(const absl::Status& failure) {
  if (HasReason(failure, reasons::kNoEarlierRelease)) {
    if (std::string advised = HintFor(failure.message()); !advised.empty()) return advised;
  }
  for (const Hint& hint : kHints) {
    if (HasReason(failure, hint.reason) && Fits(hint, failure.message())) return hint.text;
  }
  return "";
}

}  // namespace serin::cli
