tileproof_test(echo SOURCES echo_test.c LIBRARIES tileproof_generator)
tileproof_test(generator SOURCES generator_test.c LIBRARIES tileproof_generator)

add_executable(mock-opt mock_opt.c)
tileproof_configure(mock-opt)
foreach(name gate fuzz)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "TILEPROOF=$<TARGET_FILE:tileproof>;MOCK_OPT=$<TARGET_FILE:mock-opt>")
endforeach()
