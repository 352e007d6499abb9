find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL 3 REQUIRED)

rankd_layer(server rankd_commands rankd_http)
target_link_libraries(rankd_server PRIVATE Boost::headers OpenSSL::SSL spdlog::spdlog)
# Beast is slow to compile, and this file seldom changes.
set_source_files_properties(monitoring/http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(rankd main.cpp)
target_link_libraries(rankd PRIVATE rankd_server)
