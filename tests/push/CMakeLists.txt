rankd_test(push rankd_harness rankd_push)
