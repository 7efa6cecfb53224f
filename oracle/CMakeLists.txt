find_package(Threads REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

foreach(name oracle prove)
  add_library(tileproof_${name})
  add_library(tileproof::${name} ALIAS tileproof_${name})
  tileproof_configure(tileproof_${name})
  target_include_directories(tileproof_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
target_link_libraries(tileproof_oracle PRIVATE m Threads::Threads)
target_link_libraries(tileproof_prove PUBLIC tileproof_oracle PRIVATE m PkgConfig::Z3)

# Each folder includes only from those before it.
add_subdirectory(base)
add_subdirectory(affine)
add_subdirectory(classify)
add_subdirectory(layout)
add_subdirectory(core)
add_subdirectory(mlir)
add_subdirectory(eval)
add_subdirectory(judge)
add_subdirectory(prove)
add_subdirectory(cli)
