add_executable(tileproof
  arrays.c
  check.c
  classify.c
  classify_report.c
  layout.c
  layout_einsum.c
  layout_report.c
  fuzz.c
  gate.c
  hints.c
  inputs.c
  job.c
  main.c
  ops.c
  options.c
  output.c
  run.c
  test.c
  shapes.c
  reduce.c
  stand_in.c
  verify.c
  waivers.c
)
tileproof_configure(tileproof)
set_target_properties(tileproof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(tileproof PRIVATE ..)
target_link_libraries(tileproof PRIVATE
  tileproof::harness PkgConfig::TILEPROOF_JANSSON m)
