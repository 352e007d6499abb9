rankd_test(base rankd_base)
