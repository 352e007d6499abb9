pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)

# support/harness.h: commands with no socket.
add_library(rankd_harness STATIC harness.cpp)
target_link_libraries(rankd_harness PUBLIC rankd_commands GTest::gtest)

# support/process.h: the real program, and connections to it.
add_library(rankd_process STATIC process.cpp)
target_link_libraries(rankd_process PUBLIC rankd_resp PRIVATE PkgConfig::hiredis)
target_compile_definitions(rankd_process PRIVATE RANKD_PROGRAM="$<TARGET_FILE:rankd>")
add_dependencies(rankd_process rankd)

foreach(library rankd_harness rankd_process)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${library} PRIVATE -O0)
endforeach()
