pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# tileproof_test(NAME SOURCES a.c ... LIBRARIES tileproof::oracle ...): one cmocka program.
function(tileproof_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${test_SOURCES})
  tileproof_configure(${name}_test)
  target_include_directories(${name}_test PRIVATE
    ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/oracle)
  target_compile_definitions(${name}_test PRIVATE TP_CORPUS="${PROJECT_SOURCE_DIR}/corpus")
  target_link_libraries(${name}_test PRIVATE ${test_LIBRARIES} PkgConfig::CMOCKA m)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

add_subdirectory(base)
add_subdirectory(core)
add_subdirectory(mlir)
add_subdirectory(judge)
add_subdirectory(kernels)
add_subdirectory(classify)
add_subdirectory(gate)
add_subdirectory(prove)
add_subdirectory(robustness)
