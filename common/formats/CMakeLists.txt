serin_library(serin_formats
  PUBLIC serin_model
  PRIVATE absl::function_ref absl::str_format EXPAT::EXPAT nlohmann_json::nlohmann_json PkgConfig::yaml utf8cpp)
