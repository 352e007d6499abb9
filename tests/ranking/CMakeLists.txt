rankd_test(ranking rankd_ranking)
