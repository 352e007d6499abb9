rankd_test(model rankd_harness rankd_calendar)
file(GLOB parts CONFIGURE_DEPENDS naive/*.cpp moves/*.cpp)
target_sources(model_test PRIVATE ${parts})
rankd_unite_folders(model_test)
