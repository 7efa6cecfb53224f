# ci/kernel-paths builds this folder as a project of its own, once per compiler and architecture.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.22)
  project(kernel_paths LANGUAGES C)
  add_subdirectory(../../.. tileproof EXCLUDE_FROM_ALL)
endif()

add_library(kernel_module MODULE module.c ../adapter.c)
tileproof_configure(kernel_module)
target_include_directories(kernel_module PRIVATE ..)
target_compile_definitions(kernel_module PRIVATE COMPILER="$<IF:$<C_COMPILER_ID:GNU>,gcc,clang>")
target_link_libraries(kernel_module PRIVATE tileproof::kernels)
# Several modules share a process, and each must call its own kernels.
target_link_options(kernel_module PRIVATE LINKER:-Bsymbolic)

add_executable(kernel-paths group.c main.c ../adapter.c)
tileproof_configure(kernel-paths)
target_include_directories(kernel-paths PRIVATE ..)
target_link_libraries(kernel-paths PRIVATE tileproof::oracle tileproof::kernels ${CMAKE_DL_LIBS})
