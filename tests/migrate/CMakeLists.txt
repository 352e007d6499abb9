rankd_test(migrate rankd_rankctl GTest::gmock)
