find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.1-cjson lua5.1-bitop lua5.1)

rankd_layer(scripting rankd_resp)
target_link_libraries(rankd_scripting PRIVATE PkgConfig::lua OpenSSL::Crypto)
