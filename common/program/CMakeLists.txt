serin_library(serin_program_support
  PUBLIC serin_status glog::glog absl::flags absl::synchronization absl::time
  PRIVATE absl::flags_parse absl::flags_usage absl::flags_reflection Threads::Threads)
