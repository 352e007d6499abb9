rankd_layer(config rankd_base)
