serin_library(serin_http
  PUBLIC serin_status absl::time
  PRIVATE serin_net serin_tls absl::flat_hash_set absl::node_hash_map Boost::headers Boost::url
          OpenSSL::SSL Threads::Threads)
