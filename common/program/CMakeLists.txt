serin_library(serin_program_support
  PUBLIC serin_status glog::glog absl::flags absl::flags_reflection absl::synchronization absl::time
  PRIVATE serin_files serin_formats absl::flags_parse absl::flags_usage Threads::Threads)
