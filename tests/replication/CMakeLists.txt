rankd_test(replication rankd_harness)
