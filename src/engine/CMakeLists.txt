rankd_layer(engine rankd_node rankd_resp)
