include(GNUInstallDirs)

install(TARGETS rankd)  # src/rankctl installs its own
install(FILES ../README.md TYPE DOC)
install(DIRECTORY ../conf ../docs TYPE DOC)

# Only the Debian package puts files outside the prefix.
install(FILES ../conf/rankd.conf DESTINATION /etc/rankd COMPONENT service EXCLUDE_FROM_ALL)
install(FILES rankd.service DESTINATION /lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The rankd developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "in-memory ranking server that speaks the Redis protocol")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "rankd serves leaderboards to any Redis client, with fair ties.
This package has the server, its systemd unit and the rankctl tool.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libcurl only recommends the certificates, without which no key set or webhook can be reached by HTTPS.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, passwd, procps, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS redis-tools)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
