tileproof_test(core SOURCES core_test.c LIBRARIES tileproof::prove)
target_include_directories(core_test PRIVATE ${TILEPROOF_Z3_INCLUDE_DIRS})
