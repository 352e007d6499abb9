rankd_layer(storage rankd_base PkgConfig::xxhash)
