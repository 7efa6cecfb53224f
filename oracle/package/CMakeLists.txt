# The shared libraries, the install rules and the Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# tileproof_exports(NAME): writes NAME.map. A library exports the functions of its public headers
# under the version TILEPROOF_0. One that another builds on also exports its internal functions,
# under a version that names this release, so that the loader refuses a mix of releases.
function(tileproof_exports name)
  set(folder oracle)
  if(name STREQUAL kernels)
    set(folder kernels)
  endif()
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/include/tileproof/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  foreach(header ${headers})
    file(READ ${header} text)
    set(owner ${folder})
    if(text MATCHES "In[ *\n]+tileproof::(prove|harness)")
      set(owner ${CMAKE_MATCH_1})
    endif()
    if(owner STREQUAL name)
      string(REGEX MATCHALL "\nTP_API[^(;]*\\(" declarations "${text}")
      list(TRANSFORM declarations REPLACE "^[^(]*[ *\n](tp_[a-z0-9_]+)\\($" "\\1")
      list(APPEND names ${declarations})
    endif()
  endforeach()
  set(public_names "${names};")
  if(name MATCHES "oracle|prove")
    set_target_properties(tileproof_${name} PROPERTIES C_VISIBILITY_PRESET default)
    target_compile_options(tileproof_${name} PRIVATE -fno-semantic-interposition)
    set(private_version "TILEPROOF_PRIVATE_${PROJECT_VERSION} { global: tp_*; };")
  endif()
  configure_file(exports.map.in ${name}.map @ONLY)
endfunction()

# tileproof_shared(NAME LIBRARIES...): the static library's objects, linked as a shared library.
function(tileproof_shared name)
  set(target tileproof_${name}_shared)
  add_library(${target} SHARED $<TARGET_OBJECTS:tileproof_${name}>)
  target_link_libraries(${target} PRIVATE ${ARGN} m)
  tileproof_exports(${name})
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--exclude-libs,ALL)
  # clang leaves a sanitizer's symbols for the executable to define.
  if(NOT CMAKE_C_FLAGS MATCHES -fsanitize)
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C
    OUTPUT_NAME tileproof_${name} EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports} INSTALL_RPATH $ORIGIN)
  set_target_properties(tileproof_${name} PROPERTIES EXPORT_NAME ${name}_static)
  install(TARGETS ${target} tileproof_${name} EXPORT tileproof
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

if(TILEPROOF_OPENMP)
  find_package(OpenMP QUIET COMPONENTS C)
endif()
tileproof_shared(kernels $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
tileproof_shared(oracle tileproof_kernels_shared -pthread)
if(TARGET tileproof_prove)
  tileproof_shared(prove tileproof_kernels_shared PkgConfig::TILEPROOF_Z3 -pthread)
  target_link_libraries(tileproof_prove_shared PUBLIC tileproof_oracle_shared)
endif()
if(TARGET tileproof_harness)
  tileproof_shared(harness PkgConfig::TILEPROOF_JANSSON PkgConfig::TILEPROOF_ZIP -pthread)
  target_link_libraries(tileproof_harness_shared PUBLIC tileproof_prove_shared)
endif()

if(TARGET tileproof)
  install(TARGETS tileproof EXPORT tileproof)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/oracle/include/ ${PROJECT_SOURCE_DIR}/kernels/include/
  TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tileproof)
install(EXPORT tileproof NAMESPACE tileproof:: FILE tileproofTargets.cmake
  DESTINATION ${package_dir})
write_basic_package_version_file(tileproofConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES tileproofConfig.cmake tileproofGate.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/tileproofConfigVersion.cmake DESTINATION ${package_dir})

# The .pc files name no absolute path, so they hold for any --prefix.
file(RELATIVE_PATH headers_from_pc
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(tileproof_pkg_config module name description requires private_libraries)
  configure_file(tileproof.pc.in ${module}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${module}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
if(TARGET OpenMP::OpenMP_C AND TILEPROOF_OPENMP)
  set(openmp_flag ${OpenMP_C_FLAGS})
endif()
tileproof_pkg_config(tileproof oracle
  "Test oracle for tensor compilers and kernel libraries" "" "-ltileproof_kernels ${openmp_flag} -pthread")
tileproof_pkg_config(tileproof-kernels kernels
  "Tuned pack, matmul and attention kernels" "" "${openmp_flag}")
if(TARGET tileproof_prove)
  list(JOIN TILEPROOF_Z3_LDFLAGS " " z3_libraries)
  tileproof_pkg_config(tileproof-prove prove
    "Proves or refutes that one tensor function may replace another"
    "tileproof = ${PROJECT_VERSION}" "${z3_libraries}")
endif()
if(TARGET tileproof_harness)
  list(JOIN TILEPROOF_JANSSON_LDFLAGS " " jansson_libraries)
  list(JOIN TILEPROOF_ZIP_LDFLAGS " " zip_libraries)
  tileproof_pkg_config(tileproof-harness harness "Gates, fuzzes and reduces tensor compilers"
    "tileproof-prove = ${PROJECT_VERSION}" "${jansson_libraries} ${zip_libraries}")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The tileproof project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The command, the libraries and their headers.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libz3-dev)
  include(CPack)
endif()
