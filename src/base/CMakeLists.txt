rankd_layer(base fmt::fmt Threads::Threads)
target_compile_definitions(rankd_base PUBLIC RANKD_VERSION="${PROJECT_VERSION}")
