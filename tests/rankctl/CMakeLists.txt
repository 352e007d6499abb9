rankd_test(rankctl rankd_rankctl GTest::gmock)
