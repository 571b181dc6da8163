#pragma once

namespace serin {

// In the metadata of a Watch call's reply, it says that the config service sets `View.has_secrets`.
// Without it, a client cannot tell false from unset.
inline constexpr const char* kMarksSecretsHeader = "serin-marks-secrets";

}  // namespace serin
