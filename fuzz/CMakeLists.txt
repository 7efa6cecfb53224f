# tileproof_fuzzer(NAME [SOURCES more.c ...] LIBRARIES ...): targets/NAME.c as build/fuzz/NAME.
# Its seeds are in corpus/seeds/NAME.
set(TILEPROOF_FUZZING_ENGINE -fsanitize=fuzzer CACHE STRING "What links the fuzzing engine")
function(tileproof_fuzzer name)
  if(NOT TILEPROOF_FUZZERS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_fuzzer targets/${name}.c ${fuzzer_SOURCES})
  tileproof_configure(${name}_fuzzer)
  set_target_properties(${name}_fuzzer PROPERTIES OUTPUT_NAME ${name})
  target_include_directories(${name}_fuzzer PRIVATE
    ${PROJECT_SOURCE_DIR}/fuzz ${PROJECT_SOURCE_DIR}/oracle)
  target_link_libraries(${name}_fuzzer PRIVATE ${fuzzer_LIBRARIES} ${TILEPROOF_FUZZING_ENGINE} m)
endfunction()

tileproof_fuzzer(reader LIBRARIES tileproof::oracle)
tileproof_fuzzer(kernel_matmul SOURCES ../tests/kernels/adapter.c
  LIBRARIES tileproof::oracle tileproof::kernels)
tileproof_fuzzer(kernel_pack SOURCES ../tests/kernels/adapter.c
  LIBRARIES tileproof::oracle tileproof::kernels)
tileproof_fuzzer(kernel_attention SOURCES ../tests/kernels/adapter.c
  LIBRARIES tileproof::oracle tileproof::kernels)
tileproof_fuzzer(encoding LIBRARIES tileproof::oracle)
tileproof_fuzzer(maps LIBRARIES tileproof::prove)
