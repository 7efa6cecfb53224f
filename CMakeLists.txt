cmake_minimum_required(VERSION 3.22)
project(tileproof VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Test oracle and verification suite for tensor compilers and kernel libraries")

option(TILEPROOF_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TILEPROOF_PROVER "Build the prover and the commands, which need Z3 and jansson"
  ${PROJECT_IS_TOP_LEVEL})
option(TILEPROOF_WERROR "Treat warnings as errors" OFF)
option(TILEPROOF_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Everything here is private to the target, so nothing leaks into a parent project.
function(tileproof_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS ON)
  target_compile_definitions(${target} PRIVATE _DEFAULT_SOURCE _XOPEN_SOURCE=700)
  # A fused multiply-add that the source did not ask for would change reference results.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -ffp-contract=off
    $<$<BOOL:${TILEPROOF_WERROR}>:-Werror>)
endfunction()

if(TILEPROOF_PROVER OR TILEPROOF_TESTS)
  find_package(PkgConfig REQUIRED)
endif()

add_subdirectory(kernels)
add_subdirectory(oracle)
add_subdirectory(fuzz)
if(TILEPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
