rankd_layer(config rankd_resp)
