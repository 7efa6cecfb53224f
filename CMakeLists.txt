cmake_minimum_required(VERSION 3.22)
project(tileproof VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Test oracle and verification suite for tensor compilers and kernel libraries")

include(CMakeDependentOption)
option(TILEPROOF_PROVER "Build the prover and the command, which need Z3, jansson and libzip" ON)
cmake_dependent_option(TILEPROOF_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL}
  TILEPROOF_PROVER OFF)
option(TILEPROOF_INSTALL "Add the shared libraries and the install rules" ${PROJECT_IS_TOP_LEVEL})
option(TILEPROOF_WERROR "Treat warnings as errors" OFF)
option(TILEPROOF_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
option(TILEPROOF_ASSERTIONS "Abort where an invariant is broken; for tests and fuzzing" ${TILEPROOF_FUZZERS})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Everything here is private to the target, so nothing leaks into a parent project.
function(tileproof_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE _DEFAULT_SOURCE _XOPEN_SOURCE=700)
  # A fused multiply-add that the source did not ask for would change reference results.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -ffp-contract=off
    $<$<BOOL:${TILEPROOF_WERROR}>:-Werror>
    "$<$<BOOL:${TILEPROOF_ASSERTIONS}>:-DTP_CHECKED;-UNDEBUG>")
endfunction()

# A parent project builds only what it links. If it lacks Z3 it has no tileproof::prove, and if it
# lacks Z3, jansson or libzip no command.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
elseif(NOT TILEPROOF_INSTALL AND NOT TILEPROOF_TESTS)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
if(TILEPROOF_PROVER)
  set(need QUIET)
  if(PROJECT_IS_TOP_LEVEL OR TILEPROOF_TESTS)
    set(need REQUIRED)
  endif()
  find_package(PkgConfig ${need})
  if(PKG_CONFIG_FOUND)
    if(SKBUILD)
      include(oracle/python/z3.cmake)
    else()
      pkg_check_modules(TILEPROOF_Z3 ${need} IMPORTED_TARGET z3)
    endif()
    pkg_check_modules(TILEPROOF_JANSSON ${need} IMPORTED_TARGET jansson)
    pkg_check_modules(TILEPROOF_ZIP ${need} IMPORTED_TARGET libzip)
  endif()
endif()

add_subdirectory(kernels)
add_subdirectory(oracle)
if(TARGET tileproof)
  add_subdirectory(fuzz)
endif()
include(oracle/package/tileproofGate.cmake)
if(TILEPROOF_INSTALL)
  add_subdirectory(oracle/package)
endif()
if(TILEPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
