# Debian's own Python is the one that sees python3-redis.
find_program(RANKD_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB files CONFIGURE_DEPENDS *_test.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM module)
  string(REGEX REPLACE "_test$" "" name ${module})
  add_test(NAME integration.${name} COMMAND ${RANKD_PYTHON} -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(integration.${name} PROPERTIES ENVIRONMENT RANKD_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()

# The tests that depend most on how bytes travel are run a second time, with io-threads.
foreach(name IN ITEMS http_wire replication scripts tls)
  add_test(NAME threaded.${name} COMMAND ${RANKD_PYTHON} -B -m unittest ${name}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(threaded.${name} PROPERTIES
                       ENVIRONMENT "RANKD_BUILD_DIR=${PROJECT_BINARY_DIR};RANKD_TEST_IO_THREADS=3")
endforeach()
