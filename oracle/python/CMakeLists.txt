# The oracle without the prover, so that importing the package brings in no Z3 and no C++ runtime.
# Proofs run in the command, which the package holds too.
add_library(tileproof_python MODULE fields.c $<TARGET_OBJECTS:tileproof_oracle>)
tileproof_configure(tileproof_python)
target_link_libraries(tileproof_python PRIVATE tileproof_oracle)
target_link_options(tileproof_python PRIVATE LINKER:-Bsymbolic)
set_target_properties(tileproof_python PROPERTIES PREFIX "" OUTPUT_NAME libtileproof)
if(SKBUILD)
  set_target_properties(tileproof PROPERTIES INSTALL_RPATH $ORIGIN)
  install(FILES ${TILEPROOF_Z3_LIBRARY} DESTINATION tileproof/native COMPONENT python)
  install(TARGETS tileproof tileproof_python COMPONENT python
    RUNTIME DESTINATION tileproof/native LIBRARY DESTINATION tileproof/native)
endif()
