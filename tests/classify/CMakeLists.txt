foreach(name affine body classify packing)
  tileproof_test(${name} SOURCES ${name}_test.c fixtures.c LIBRARIES tileproof::prove)
endforeach()
tileproof_test(map_proof SOURCES map_proof_test.c fixtures.c ${PROJECT_SOURCE_DIR}/fuzz/targets/maps.c
  LIBRARIES tileproof::prove)
