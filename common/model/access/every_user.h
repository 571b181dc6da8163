#pragma once

namespace serin {

// As the parent in ListTokens, all users. Only an administrator has PERMISSION_ACCOUNT on it.
inline constexpr const char* kEveryUser = "users/*";

}  // namespace serin
