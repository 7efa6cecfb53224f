function(tileproof_library name)
  add_library(tileproof_${name} STATIC)
  add_library(tileproof::${name} ALIAS tileproof_${name})
  tileproof_configure(tileproof_${name})
  target_include_directories(tileproof_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

tileproof_library(oracle)
target_link_libraries(tileproof_oracle PRIVATE tileproof_kernels m -pthread)

if(TARGET PkgConfig::TILEPROOF_Z3)
  tileproof_library(prove)
  target_link_libraries(tileproof_prove PUBLIC tileproof_oracle PRIVATE m
    $<BUILD_INTERFACE:PkgConfig::TILEPROOF_Z3> "$<INSTALL_INTERFACE:${TILEPROOF_Z3_LDFLAGS}>")
endif()

if(TARGET tileproof_prove AND TARGET PkgConfig::TILEPROOF_JANSSON
    AND TARGET PkgConfig::TILEPROOF_ZIP)
  tileproof_library(harness)
  target_link_libraries(tileproof_harness PUBLIC tileproof_prove PRIVATE m -pthread
    $<BUILD_INTERFACE:PkgConfig::TILEPROOF_JANSSON>
    "$<INSTALL_INTERFACE:${TILEPROOF_JANSSON_LDFLAGS}>"
    $<BUILD_INTERFACE:PkgConfig::TILEPROOF_ZIP> "$<INSTALL_INTERFACE:${TILEPROOF_ZIP_LDFLAGS}>")
endif()

# Each folder includes only from those before it, which ci/layers checks.
add_subdirectory(base)
add_subdirectory(core)
add_subdirectory(mlir)
add_subdirectory(eval)
if(TARGET tileproof_prove)
  add_subdirectory(smt)
  add_subdirectory(prove)
  add_subdirectory(refute)
  add_subdirectory(verify)
endif()
add_subdirectory(maps)
add_subdirectory(sweep)
if(TARGET tileproof_harness)
  add_subdirectory(cli)
  add_subdirectory(harness)
  add_subdirectory(python)
  add_executable(tileproof::tileproof ALIAS tileproof)
endif()
