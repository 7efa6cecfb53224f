tileproof_test(pairs SOURCES pairs_test.c LIBRARIES tileproof::prove)
tileproof_test(verdicts SOURCES verdicts_test.c LIBRARIES tileproof::prove)

add_test(NAME verify COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/verify_test.py)
set_tests_properties(verify PROPERTIES ENVIRONMENT
  "TILEPROOF=$<TARGET_FILE:tileproof>;MOCK_OPT=$<TARGET_FILE:mock-opt>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/harness")
