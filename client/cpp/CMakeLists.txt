include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The archive carries the objects of the parts of Serin that it uses, so that one file is installed
# and no internal target is exported.
set(bundled serin_base serin_dial serin_model serin_proto_client_objects)
serin_library(serin_client EXCEPT example
  PRIVATE gRPC::grpc++ protobuf::libprotobuf absl::cord absl::flat_hash_map absl::flat_hash_set
          absl::statusor absl::str_format absl::strings absl::time EXPAT::EXPAT OpenSSL::Crypto
          PkgConfig::yaml Threads::Threads $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          $<BUILD_INTERFACE:utf8cpp>)
foreach(part IN LISTS bundled)
  target_sources(serin_client PRIVATE $<TARGET_OBJECTS:${part}>)
  target_link_libraries(serin_client PRIVATE $<BUILD_INTERFACE:${part}>)
  add_dependencies(serin_client ${part})
endforeach()
target_include_directories(serin_client PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(serin_client PUBLIC cxx_std_20)
set_target_properties(serin_client PROPERTIES EXPORT_NAME client EXCLUDE_FROM_ALL OFF)
add_library(Serin::client ALIAS serin_client)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Serin)
write_basic_package_version_file(SerinConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS serin_client EXPORT SerinTargets COMPONENT sdk)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT sdk)
install(EXPORT SerinTargets NAMESPACE Serin:: DESTINATION ${package_directory} COMPONENT sdk)
install(FILES SerinConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/SerinConfigVersion.cmake
  DESTINATION ${package_directory} COMPONENT sdk)
