file(GLOB zoo_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/corpus/kernels/*.c)
add_library(tileproof_zoo_objects OBJECT ${zoo_sources})
tileproof_configure(tileproof_zoo_objects)
target_include_directories(tileproof_zoo_objects INTERFACE ${PROJECT_SOURCE_DIR}/corpus)
target_link_libraries(tileproof_zoo_objects PUBLIC tileproof::oracle m)
add_library(tileproof_zoo MODULE)
target_link_libraries(tileproof_zoo PRIVATE tileproof_zoo_objects)

tileproof_test(zoo SOURCES zoo_test.c LIBRARIES tileproof_zoo_objects)
foreach(name sweep case fills)
  tileproof_test(${name} SOURCES ${name}_test.c LIBRARIES tileproof::oracle PkgConfig::MPFR)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/corpus)
endforeach()

include(CheckLanguage)
check_language(CXX)
pkg_check_modules(GTEST IMPORTED_TARGET gtest_main)
if(CMAKE_CXX_COMPILER AND GTEST_FOUND)
  enable_language(CXX)
  add_executable(gtest_test gtest_test.cpp)
  target_compile_options(gtest_test PRIVATE -Wall -Wextra -Wconversion
    $<$<BOOL:${TILEPROOF_WERROR}>:-Werror>)
  target_link_libraries(gtest_test PRIVATE tileproof::oracle PkgConfig::GTEST)
  add_test(NAME gtest COMMAND gtest_test)
else()
  add_test(NAME gtest COMMAND ${CMAKE_COMMAND} -E echo "skipped: no C++ compiler or GoogleTest")
  set_tests_properties(gtest PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()

add_library(blas_library MODULE blas_library.c)
tileproof_configure(blas_library)
add_test(NAME judge_commands
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/commands_test.py)
set(environment TILEPROOF=$<TARGET_FILE:tileproof> BLAS_LIBRARY=$<TARGET_FILE:blas_library>
  ZOO_LIBRARY=$<TARGET_FILE:tileproof_zoo>)
set_tests_properties(judge_commands PROPERTIES ENVIRONMENT "${environment}")

add_executable(zoo-table zoo_table.c)
add_executable(judging-bench judging_bench.c)
foreach(tool zoo-table judging-bench)
  tileproof_configure(${tool})
  target_include_directories(${tool} PRIVATE ${PROJECT_SOURCE_DIR}/oracle)
endforeach()
target_link_libraries(zoo-table PRIVATE tileproof_zoo_objects)
target_link_libraries(judging-bench PRIVATE tileproof::oracle ${CMAKE_DL_LIBS} m)

# The slowest test starts first, so that the others run beside it.
set_tests_properties(zoo PROPERTIES COST 100)
