rankd_test(keyspace rankd_keyspace)
