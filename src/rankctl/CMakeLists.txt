find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(CLI11 REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
# libcsv has neither a CMake package nor a pkg-config file.
find_library(CSV_LIBRARY csv REQUIRED)

rankd_layer(rankctl rankd_base Boost::json PkgConfig::hiredis ${CSV_LIBRARY})

add_executable(rankctl main.cpp)
target_link_libraries(rankctl PRIVATE rankd_rankctl CLI11::CLI11)
# CLI11 takes long to optimise, and runs once.
target_compile_options(rankctl PRIVATE -O0)
install(TARGETS rankctl)
