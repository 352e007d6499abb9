find_package(OpenSSL 3 REQUIRED)

rankd_layer(access rankd_config OpenSSL::Crypto)
