rankd_layer(ranking rankd_base PkgConfig::xxhash)
