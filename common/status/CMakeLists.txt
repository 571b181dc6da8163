serin_library(serin_status PUBLIC absl::status absl::statusor absl::strings absl::cord PRIVATE utf8cpp)
