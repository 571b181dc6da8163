serin_library(serin_http PUBLIC serin_status absl::time PRIVATE
                  absl::flat_hash_set Boost::headers Boost::url Threads::Threads)
