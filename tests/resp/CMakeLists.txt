rankd_test(resp rankd_resp)
