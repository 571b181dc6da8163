#include "common/base/runtime/service_main.h"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "absl/flags/parse.h"
#include "absl/flags/reflection.h"
#include "absl/flags/usage.h"
#include "absl/flags/usage_config.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"

#include "common/base/byte_order_mark.h"
#include "common/base/files.h"
#include "common/base/quote.h"
#include "common/base/runtime/log.h"

namespace serin {
namespace {

bool DefinesOurFlags(absl::string_view file) {
  return absl::EndsWith(file, "main.cc") || absl::EndsWith(file, "common_settings.cc");
}

sigset_t StopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  return signals;
}

absl::Status ReadSettings(int argc, char** argv) {
  for (const auto& [name, flag] : absl::GetAllFlags()) {
    if (!DefinesOurFlags(flag->Filename())) continue;
    const std::string variable = absl::StrCat("SERIN_", absl::AsciiStrToUpper(name));
    const char* value = std::getenv(variable.c_str());
    if (value == nullptr) continue;
    // A file of variables may have Windows's line ends, and a Kubernetes Secret a final newline.
    if (std::string error; !flag->ParseFrom(absl::StripAsciiWhitespace(value), &error)) {
      return absl::InvalidArgumentError(absl::StrCat(variable, ": ", error));
    }
  }
  const std::vector<char*> rest = absl::ParseCommandLine(argc, argv);
  if (rest.size() > 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("unexpected argument ", Quote(rest[1]), "; see --help"));
  }
  for (const auto& [name, flag] : absl::GetAllFlags()) {
    if (DefinesOurFlags(flag->Filename()) &&
        std::ranges::any_of(flag->CurrentValue(), absl::ascii_iscntrl)) {
      return absl::InvalidArgumentError(
          absl::StrCat("--", name, ": it has a control character, such as a carriage return"));
    }
  }
  return absl::OkStatus();
}

// Each client is a file descriptor, and the usual soft limit is 1,024.
void RaiseFileLimit() {
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

}  // namespace

int ServiceMain(int argc, char** argv, absl::string_view purpose,
                const std::function<absl::Status()>& run) {
  // Before any thread starts, so that all inherit the mask and none is interrupted.
  const sigset_t signals = StopSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  RaiseFileLimit();
  // Debian's Abseil would otherwise track the order of every lock, at a great cost per stream.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);

  FLAGS_logtostderr = true;
  google::InitGoogleLogging(argv[0]);
  absl::SetProgramUsageMessage(absl::StrCat(
      purpose,
      "\nEach flag can also be an environment variable: --grpc_address is SERIN_GRPC_ADDRESS."));
  absl::SetFlagsUsageConfig({.contains_help_flags = DefinesOurFlags,
                             .version_string = [] { return SERIN_VERSION "\n"; }});

  absl::Status status = ReadSettings(argc, argv);
  if (status.ok()) status = run();
  if (status.ok()) return EXIT_SUCCESS;
  LOG(ERROR) << status.message();
  return EXIT_FAILURE;
}

bool WaitForStopSignal(absl::Duration timeout) {
  const sigset_t signals = StopSignals();
  const timespec wait = absl::ToTimespec(timeout);
  return sigtimedwait(&signals, nullptr, &wait) > 0;
}

absl::StatusOr<std::string> ReadSecretFile(absl::string_view flag, const std::string& path) {
  constexpr size_t kShortestSecret = 16;
  const auto refuse = [flag](const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat("--", flag, ": ", why...));
  };
  if (path.empty()) return refuse("required; name a file that holds a random secret");
  const absl::StatusOr<std::string> text = files::ReadFile(path);
  if (!text.ok()) return refuse(text.status().message());
  std::string secret(absl::StripAsciiWhitespace(WithoutByteOrderMark(*text)));
  if (secret.size() < kShortestSecret || !std::ranges::all_of(secret, absl::ascii_isgraph)) {
    return refuse("the secret must be ", kShortestSecret,
                  " or more printable ASCII characters, with no spaces");
  }
  return secret;
}

}  // namespace serin
