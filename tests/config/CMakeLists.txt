rankd_test(config rankd_config)
