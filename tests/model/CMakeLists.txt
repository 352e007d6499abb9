rankd_test(model rankd_harness rankd_calendar)
