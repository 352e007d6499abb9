# Debian's cctz has neither a CMake package nor a pkg-config file.
find_path(CCTZ_INCLUDE_DIR cctz/time_zone.h REQUIRED)
find_library(CCTZ_LIBRARY cctz REQUIRED)

rankd_layer(calendar rankd_base ${CCTZ_LIBRARY})
target_include_directories(rankd_calendar SYSTEM PRIVATE ${CCTZ_INCLUDE_DIR})
