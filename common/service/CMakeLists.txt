serin_library(serin_service
  PUBLIC serin_http serin_metrics serin_rpc serin_program_support serin_tls)
# It is quicker than glibc's allocator, and gives back what a burst of clients has left.
if(NOT SERIN_SANITIZE)
  target_link_libraries(serin_service PUBLIC PkgConfig::jemalloc)
endif()
