serin_library(serin_outbound PUBLIC serin_status absl::time PRIVATE CURL::libcurl)
