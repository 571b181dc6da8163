serin_library(serin_metrics PUBLIC absl::status absl::time PRIVATE PkgConfig::prometheus)
