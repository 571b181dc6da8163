# A library that brings in a third party's is a target of its own, so that programs link only what
# they use.

# The SDK bundles these.
serin_library(serin_base FROM base EXCEPT base/crypto.cc base/process base/runtime
  PUBLIC absl::cord absl::status absl::statusor absl::strings absl::time
  PRIVATE utf8cpp)
serin_library(serin_model FROM model
  EXCEPT model/access model/api model/files model/nacos model/registry model/resolution
  PUBLIC serin_base absl::btree absl::flat_hash_map absl::flat_hash_set absl::span
  PRIVATE absl::function_ref absl::str_format EXPAT::EXPAT nlohmann_json::nlohmann_json
          PkgConfig::yaml utf8cpp)
serin_library(serin_dial FROM net/client/dial.cc PUBLIC serin_model gRPC::grpc++)
if(SERIN_SDK_ONLY)
  return()
endif()

serin_library(serin_crypto FROM base/crypto.cc
  PUBLIC absl::strings
  PRIVATE OpenSSL::Crypto PkgConfig::crypt PkgConfig::sodium)
serin_library(serin_process FROM base/process
  PUBLIC serin_base absl::function_ref
  PRIVATE absl::synchronization)
serin_library(serin_runtime FROM base/runtime
  PUBLIC serin_base glog::glog absl::flags absl::flags_reflection absl::flat_hash_map
         absl::synchronization
  PRIVATE absl::flags_parse absl::flags_usage PkgConfig::prometheus Threads::Threads)

serin_library(serin_files FROM model/files
  PUBLIC serin_model absl::function_ref absl::node_hash_map
  PRIVATE absl::str_format PkgConfig::regex utf8cpp)
serin_library(serin_rules FROM model/access model/api model/nacos model/registry model/resolution
  PUBLIC serin_files serin_proto_internal serin_proto_v1 absl::inlined_vector
  PRIVATE serin_crypto)

serin_library(serin_http_call FROM net/client/http_call.cc PUBLIC serin_base PRIVATE CURL::libcurl)
serin_library(serin_net FROM net/server net/tls
  PUBLIC serin_runtime
  PRIVATE Boost::headers OpenSSL::SSL)
serin_library(serin_http FROM net/http
  PUBLIC serin_net
  PRIVATE absl::flat_hash_set absl::node_hash_map Boost::headers Boost::url OpenSSL::SSL)
serin_library(serin_rpc FROM net/rpc
  PUBLIC serin_dial serin_net serin_rules
  PRIVATE serin_proto_errors absl::random_random gRPC::grpc)
serin_library(serin_service FROM net/common_settings.cc net/serve.cc PUBLIC serin_http serin_rpc)
# It is quicker than glibc's allocator, and gives back what a burst of clients has left.
if(NOT SERIN_SANITIZE)
  target_link_libraries(serin_service PUBLIC PkgConfig::jemalloc)
endif()

serin_library(serin_db FROM db
  PUBLIC serin_runtime absl::function_ref absl::span
  PRIVATE PkgConfig::pqxx)
serin_library(serin_secrets FROM secrets
  PUBLIC serin_model serin_proto_internal serin_proto_v1
  PRIVATE serin_crypto absl::synchronization)
serin_library(serin_changelog FROM changelog PUBLIC serin_db serin_rules serin_secrets)
serin_library(serin_apollo FROM apollo PUBLIC serin_crypto serin_rules nlohmann_json::nlohmann_json)
