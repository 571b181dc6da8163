serin_library(serin_dial PUBLIC serin_status gRPC::grpc++ PRIVATE serin_files serin_model)
