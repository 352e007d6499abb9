find_package(benchmark REQUIRED)

add_executable(rankd_bench index_bench.cpp)
target_link_libraries(rankd_bench PRIVATE rankd_ranking benchmark::benchmark_main)
