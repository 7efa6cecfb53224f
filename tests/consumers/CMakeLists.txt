# A user's project. ci/install builds it against an installed tileproof, and against a git URL.
cmake_minimum_required(VERSION 3.22)
project(consumers LANGUAGES C CXX)
enable_testing()

if(TILEPROOF_URL)
  include(FetchContent)
  FetchContent_Declare(tileproof GIT_REPOSITORY ${TILEPROOF_URL} GIT_TAG ${TILEPROOF_TAG})
  FetchContent_MakeAvailable(tileproof)
else()
  find_package(tileproof 0.1 REQUIRED)
endif()

add_executable(with_cmocka with_cmocka.c)
target_link_libraries(with_cmocka PRIVATE tileproof::oracle cmocka)
add_test(NAME cmocka COMMAND with_cmocka)
if(ORACLE_ONLY)
  return()
endif()

add_executable(with_kernels with_kernels.c)
target_link_libraries(with_kernels PRIVATE tileproof::kernels)
add_test(NAME kernels COMMAND with_kernels)
set_tests_properties(kernels PROPERTIES PASS_REGULAR_EXPRESSION "^22 28 49 64, by ")

find_package(GTest REQUIRED)
add_executable(with_gtest with_gtest.cpp)
target_link_libraries(with_gtest PRIVATE tileproof::oracle GTest::gtest_main)
add_test(NAME gtest COMMAND with_gtest)

if(CMAKE_C_COMPILER_ID STREQUAL Clang)
  add_executable(with_libfuzzer with_libfuzzer.c)
  target_compile_options(with_libfuzzer PRIVATE -fsanitize=fuzzer,address)
  target_link_libraries(with_libfuzzer PRIVATE tileproof::oracle -fsanitize=fuzzer,address)
  add_test(NAME libfuzzer COMMAND with_libfuzzer -runs=300 -seed=1)
endif()
if(NOT TARGET tileproof::prove)
  return()
endif()

set(pairs ${CMAKE_CURRENT_SOURCE_DIR}/../../corpus/pairs)
set(right ${pairs}/layout/mmt4d-matmul-f32-dynamic)
set(wrong ${pairs}/miscompiles/specialize-matmul-drops-transpose)

add_executable(with_prover with_prover.c)
target_link_libraries(with_prover PRIVATE tileproof::prove)
add_test(NAME proves COMMAND with_prover ${right}/before.mlir ${right}/after.mlir)
add_test(NAME refutes COMMAND with_prover ${wrong}/before.mlir ${wrong}/after.mlir)
set_tests_properties(refutes PROPERTIES PASS_REGULAR_EXPRESSION "returns a different value")

# One compiler is a program on PATH, and the other a target that is defined later.
tileproof_add_gate(NAME gate_passes FILES ${right}/before.mlir
  COMMAND sh -c "cat \"$0\"$<SEMICOLON> true" ${right}/after.mlir OPTIONS --jobs 1)
tileproof_add_gate(NAME gate_refutes FILES ${wrong}/before.mlir
  COMMAND faulty_compiler ${wrong}/after.mlir)
set_tests_properties(gate_refutes PROPERTIES PASS_REGULAR_EXPRESSION "1 refuted")
tileproof_add_gate(NAME gate_with_baseline FILES ${wrong}/before.mlir
  BASELINE ${CMAKE_CURRENT_BINARY_DIR}/baseline.json COMMAND faulty_compiler ${wrong}/after.mlir)
add_executable(faulty_compiler faulty_compiler.c)

add_executable(with_harness with_harness.c)
target_link_libraries(with_harness PRIVATE tileproof::harness)
add_test(NAME harness
  COMMAND with_harness ${wrong}/before.mlir $<TARGET_FILE:faulty_compiler> ${wrong}/after.mlir)
set_tests_properties(harness PROPERTIES PASS_REGULAR_EXPRESSION ": refuted")

if(TARGET tileproof::prove_static)
  foreach(name prover kernels)
    add_executable(with_${name}_static with_${name}.c)
  endforeach()
  target_link_libraries(with_prover_static PRIVATE tileproof::prove_static)
  target_link_libraries(with_kernels_static PRIVATE tileproof::kernels_static)
  add_test(NAME static_proves COMMAND with_prover_static ${right}/before.mlir ${right}/after.mlir)
  add_test(NAME static_kernels COMMAND with_kernels_static)
endif()
