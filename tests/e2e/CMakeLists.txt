rankd_test(e2e rankd_process)

add_test(NAME threaded.e2e COMMAND e2e_test --gtest_brief=1)
set_tests_properties(threaded.e2e PROPERTIES ENVIRONMENT RANKD_TEST_IO_THREADS=3)
