tileproof_test(soundness SOURCES soundness_test.c ${PROJECT_SOURCE_DIR}/fuzz/targets/soundness.c
  LIBRARIES tileproof_generator tileproof::prove)
target_include_directories(soundness_test PRIVATE ${TILEPROOF_Z3_INCLUDE_DIRS})
tileproof_test(rules SOURCES rules_test.c ${PROJECT_SOURCE_DIR}/fuzz/targets/rules.c
  LIBRARIES tileproof_spoiler)
tileproof_test(alone SOURCES alone_test.c LIBRARIES tileproof::prove)
