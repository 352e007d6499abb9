rankd_test(simulation rankd_harness)
