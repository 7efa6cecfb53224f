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

# Each folder includes only from those before it.
add_subdirectory(base)
add_subdirectory(affine)
add_subdirectory(classify)
add_subdirectory(layout)
add_subdirectory(core)
add_subdirectory(mlir)
add_subdirectory(eval)
add_subdirectory(judge)

if(TARGET PkgConfig::TILEPROOF_Z3)
  tileproof_library(prove)
  target_link_libraries(tileproof_prove PUBLIC tileproof_oracle PRIVATE m
    $<BUILD_INTERFACE:PkgConfig::TILEPROOF_Z3> "$<INSTALL_INTERFACE:${TILEPROOF_Z3_LDFLAGS}>")
  add_subdirectory(prove)
  if(TARGET PkgConfig::TILEPROOF_JANSSON)
    add_subdirectory(cli)
    add_executable(tileproof::tileproof ALIAS tileproof)
  endif()
endif()
