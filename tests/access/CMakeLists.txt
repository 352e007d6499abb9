rankd_test(access rankd_harness)
# The walk through the command table makes its requests from each command's syntax.
target_include_directories(access_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
