tileproof_test(echo SOURCES echo_test.c LIBRARIES tileproof_generator)
tileproof_test(generator SOURCES generator_test.c LIBRARIES tileproof_generator)
tileproof_test(soundness SOURCES soundness_test.c ${PROJECT_SOURCE_DIR}/fuzz/targets/soundness.c
  LIBRARIES tileproof_generator tileproof::prove)
target_include_directories(soundness_test PRIVATE ${TILEPROOF_Z3_INCLUDE_DIRS})

add_executable(mock-opt mock_opt.c)
tileproof_configure(mock-opt)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
foreach(name gate fuzz)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "TILEPROOF=$<TARGET_FILE:tileproof>;MOCK_OPT=$<TARGET_FILE:mock-opt>")
endforeach()
