rankd_test(calendar rankd_calendar)
