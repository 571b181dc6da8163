serin_library(serin_crypto PUBLIC absl::strings PRIVATE OpenSSL::Crypto PkgConfig::sodium)
