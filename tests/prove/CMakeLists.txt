tileproof_test(soundness SOURCES soundness_test.c LIBRARIES tileproof_soundness)
tileproof_test(rules SOURCES rules_test.c ${PROJECT_SOURCE_DIR}/fuzz/targets/rules.c
  LIBRARIES tileproof_spoiler)
tileproof_test(alone SOURCES alone_test.c LIBRARIES tileproof::prove)
tileproof_test(laws SOURCES laws_test.c LIBRARIES tileproof::prove)
