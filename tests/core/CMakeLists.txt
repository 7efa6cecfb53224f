tileproof_test(core SOURCES core_test.c LIBRARIES tileproof::prove)
target_include_directories(core_test PRIVATE ${TILEPROOF_Z3_INCLUDE_DIRS})

# The checking build of the simplifier. ci/simplifier runs it on the whole corpus.
add_executable(simplifier-check meaning.c simplifier_check.c)
tileproof_configure(simplifier-check)
target_include_directories(simplifier-check PRIVATE .. ${PROJECT_SOURCE_DIR}/oracle)
target_link_libraries(simplifier-check PRIVATE tileproof::prove PkgConfig::TILEPROOF_Z3 m)
foreach(name apply unary binary convert not select wrap_index implies in_range add_scaled scale
    offset index_product sum_finish intern)
  target_link_options(simplifier-check PRIVATE LINKER:--wrap=tp_${name})
endforeach()
set(pair ${PROJECT_SOURCE_DIR}/corpus/pairs/layout/vnni-mm4d-i8)
add_test(NAME simplifier COMMAND simplifier-check ${pair}/before.mlir ${pair}/after.mlir)
