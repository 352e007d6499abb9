rankd_test(engine rankd_harness)
