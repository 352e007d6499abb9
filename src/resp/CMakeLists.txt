rankd_layer(resp rankd_base)
