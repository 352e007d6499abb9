# Only bench/compare needs it, and builds it by name.
add_executable(rankd_load EXCLUDE_FROM_ALL driver.cpp job.cpp main.cpp)
target_link_libraries(rankd_load PRIVATE rankd_base)
set_target_properties(rankd_load PROPERTIES UNITY_BUILD ON)
