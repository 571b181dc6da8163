serin_library(serin_tls
  PUBLIC serin_files serin_status absl::synchronization absl::time
  PRIVATE Boost::headers OpenSSL::SSL)
