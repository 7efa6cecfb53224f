foreach(name affine body classify encoding layout_proof packing)
  tileproof_test(${name} SOURCES ${name}_test.c fixtures.c LIBRARIES tileproof::prove)
endforeach()
tileproof_test(map_proof
  SOURCES map_proof_test.c fixtures.c ${PROJECT_SOURCE_DIR}/fuzz/targets/maps.c
  LIBRARIES tileproof::prove)

tileproof_test(classify_commands SOURCES commands_test.c fixtures.c
  LIBRARIES tileproof::oracle PkgConfig::TILEPROOF_JANSSON)
target_compile_definitions(classify_commands_test PRIVATE TP_COMMAND="$<TARGET_FILE:tileproof>")
add_dependencies(classify_commands_test tileproof)
