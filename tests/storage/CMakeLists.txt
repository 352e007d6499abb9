rankd_test(storage rankd_storage)
