rankd_layer(commands rankd_engine)
