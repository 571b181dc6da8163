# What is installed besides the SDK, and the Debian package of it all. deploy/package.sh makes it.
include(GNUInstallDirs)
set(deploy ${PROJECT_SOURCE_DIR}/deploy)
set(data ${CMAKE_INSTALL_DATADIR})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
install(TARGETS serin serin-agent serin-admin serin-config serin-portal)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/serin/console DESTINATION ${data}/serin)
install(FILES ${deploy}/postgres/roles.sql ${deploy}/prometheus/alerts.yaml DESTINATION ${data}/serin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/proto/serin/client ${PROJECT_SOURCE_DIR}/proto/serin/v1
  DESTINATION ${data}/serin/proto/serin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${data}/doc/serin PATTERN *.sh EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION ${data}/doc/serin)
install(DIRECTORY ${deploy}/systemd/ DESTINATION lib/systemd/system)
install(FILES ${deploy}/completions/serin.bash
  DESTINATION ${data}/bash-completion/completions RENAME serin)
install(FILES ${deploy}/completions/serin.zsh
  DESTINATION ${data}/zsh/vendor-completions RENAME _serin)
install(FILES ${deploy}/completions/serin.fish DESTINATION ${data}/fish/vendor_completions.d)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME serin)
set(CPACK_PACKAGE_CONTACT "The Serin project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Change running services safely")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A configuration centre with gray releases, a service registry, canaries and rollouts.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, passwd")
# The first is for `serin up`, and the rest for building with the SDK.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "postgresql, libgrpc++-dev, libprotobuf-dev, protobuf-compiler-grpc, libexpat1-dev, libssl-dev, libyaml-dev, pkgconf")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${deploy}/debian/postinst ${deploy}/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
