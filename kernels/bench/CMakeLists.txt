add_executable(tileproof-bench attention.c limits.c main.c matmul.c pack.c peers.c race.c)
tileproof_configure(tileproof-bench)
set_target_properties(tileproof-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(tileproof-bench PRIVATE
  tileproof::kernels PkgConfig::TILEPROOF_JANSSON ${CMAKE_DL_LIBS} m)
# The peers' softmax must be vectorized and fused for the race to be fair.
set_source_files_properties(attention.c PROPERTIES
  COMPILE_OPTIONS "-fopenmp-simd;-ffp-contract=fast;-fno-trapping-math;-ffinite-math-only;-fno-signed-zeros;$<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>")

add_library(tileproof_bench_attention MODULE for_python.c)
tileproof_configure(tileproof_bench_attention)
target_link_libraries(tileproof_bench_attention PRIVATE tileproof::kernels m)
