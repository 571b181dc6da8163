# Apollo's shapes, for the Open API, the client protocol and the migration.
serin_library(serin_apollo
  PUBLIC serin_crypto serin_model serin_proto_v1 serin_resolution nlohmann_json::nlohmann_json)
