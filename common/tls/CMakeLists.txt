serin_library(serin_tls
  PUBLIC serin_status absl::synchronization absl::time
  PRIVATE serin_files Boost::headers OpenSSL::SSL)
