find_package(rapidcheck REQUIRED)
rankd_test(keyspace rankd_keyspace rapidcheck)
