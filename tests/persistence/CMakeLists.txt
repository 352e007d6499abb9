rankd_test(persistence rankd_harness)
