rankd_test(values rankd_harness)
