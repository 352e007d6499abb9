rankd_test(commands rankd_harness)
