serin_library(serin_http PUBLIC serin_status absl::time PRIVATE Boost::headers Threads::Threads)
