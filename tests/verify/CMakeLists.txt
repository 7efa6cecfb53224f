tileproof_test(pairs SOURCES pairs_test.c LIBRARIES tileproof::prove)
tileproof_test(verdicts SOURCES verdicts_test.c LIBRARIES tileproof::prove)

foreach(name verify models)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "TILEPROOF=$<TARGET_FILE:tileproof>;MOCK_OPT=$<TARGET_FILE:mock-opt>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/harness")
endforeach()
