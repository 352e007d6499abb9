find_package(Boost 1.81 REQUIRED CONFIG)

rankd_layer(server rankd_commands)
target_link_libraries(rankd_server PRIVATE Boost::headers spdlog::spdlog)

add_executable(rankd main.cpp)
target_link_libraries(rankd PRIVATE rankd_server)
