pkg_check_modules(stock_lua REQUIRED IMPORTED_TARGET lua5.1)

rankd_test(scripting rankd_harness rankd_scripting PkgConfig::stock_lua)
