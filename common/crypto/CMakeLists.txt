serin_library(serin_crypto PUBLIC absl::strings PRIVATE PkgConfig::sodium)
