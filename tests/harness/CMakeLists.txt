tileproof_test(echo SOURCES echo_test.c LIBRARIES tileproof_generator)
tileproof_test(generator SOURCES generator_test.c LIBRARIES tileproof_generator)

add_executable(mock-opt mock_opt.c)
tileproof_configure(mock-opt)

tileproof_test(library SOURCES library_test.c
  LIBRARIES tileproof::harness PkgConfig::TILEPROOF_JANSSON -pthread)
target_compile_definitions(library_test PRIVATE MOCK_OPT="$<TARGET_FILE:mock-opt>")
add_dependencies(library_test mock-opt)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/library)
set_tests_properties(library PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/library)

foreach(name gate fuzz layers)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "TILEPROOF=$<TARGET_FILE:tileproof>;MOCK_OPT=$<TARGET_FILE:mock-opt>")
endforeach()
