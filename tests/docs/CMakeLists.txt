rankd_test(docs rankd_process)
