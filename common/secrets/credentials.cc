#include "common/secrets/credentials.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "common/base/byte_order_mark.h"
#include "common/base/crypto.h"
#include "common/base/files.h"
#include "common/base/macros.h"

namespace serin::secrets {
namespace {

constexpr size_t kShortestCredential = 16;
constexpr absl::string_view kReplicaPrefix = "serin-replica:";

std::string DeriveText(absl::string_view masters, absl::string_view purpose,
                       const Id& environment) {
  const absl::string_view last = masters.substr(masters.rfind('\n') + 1);
  return absl::BytesToHexString(
      crypto::HmacSha256(last, absl::StrCat(purpose, " of ", environment.key())));
}

}  // namespace

absl::StatusOr<std::string> ReadMasterCredentials(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string text, files::ReadFile(path));
  std::vector<std::string> masters =
      absl::StrSplit(WithoutByteOrderMark(text), '\n', absl::SkipWhitespace());
  bool is_valid = !masters.empty();
  for (std::string& master : masters) {
    absl::StripAsciiWhitespace(&master);
    is_valid &=
        master.size() >= kShortestCredential && std::ranges::all_of(master, absl::ascii_isgraph);
    if (IsReplicaCredential(master)) {
      return absl::InvalidArgumentError(files::QuotePath(path) +
                                        " is a config replica's, not the admin service's");
    }
  }
  if (is_valid) return absl::StrJoin(masters, "\n");
  return absl::InvalidArgumentError(
      absl::StrCat("each secret in ", files::QuotePath(path), " must be ", kShortestCredential,
                   " or more printable ASCII characters, with no spaces"));
}

std::string CredentialFor(absl::string_view masters, const Id& environment) {
  return absl::StrCat(kReplicaPrefix, environment.key(), ":",
                      DeriveText(masters, "credential", environment));
}

bool IsReplicaCredential(absl::string_view credential) {
  return absl::StartsWith(credential, kReplicaPrefix);
}

std::string DatabasePasswordFor(absl::string_view masters, const Id& environment) {
  return DeriveText(masters, "database password", environment);
}

std::optional<Id> EnvironmentProvedBy(absl::string_view masters, absl::string_view shown) {
  const std::vector<std::string> parts = absl::StrSplit(shown, absl::MaxSplits(':', 2));
  Id claimed(parts.size() == 3 ? parts[1] : "");
  for (const absl::string_view master : absl::StrSplit(masters, '\n', absl::SkipEmpty())) {
    if (crypto::SecretsEqual(shown, master)) return Id();
    if (!claimed.empty() && crypto::SecretsEqual(shown, CredentialFor(master, claimed))) {
      return claimed;
    }
  }
  return std::nullopt;
}

}  // namespace serin::secrets
