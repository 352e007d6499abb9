rankd_test(e2e rankd_process)
