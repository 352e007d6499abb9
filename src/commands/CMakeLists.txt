rankd_layer(commands rankd_resp)
