rankd_layer(engine rankd_access rankd_node rankd_resp)
