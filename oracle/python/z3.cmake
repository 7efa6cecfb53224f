# Z3 from the z3-solver package, which pip installs for the build. The wheel holds a copy of its
# library, so neither building nor running needs one on the system.
find_package(Python REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import z3; print(z3.__path__[0], end='')"
  OUTPUT_VARIABLE z3_folder COMMAND_ERROR_IS_FATAL ANY)
file(GLOB TILEPROOF_Z3_LIBRARY ${z3_folder}/lib/libz3.so.*) # The file that has its soname.
add_library(PkgConfig::TILEPROOF_Z3 SHARED IMPORTED)
set_target_properties(PkgConfig::TILEPROOF_Z3 PROPERTIES
  IMPORTED_LOCATION ${TILEPROOF_Z3_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${z3_folder}/include)
