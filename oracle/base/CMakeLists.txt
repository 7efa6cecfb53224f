target_sources(tileproof_oracle PRIVATE
  arena.c
  array.c
  clock.c
  context.c
  dtype.c
  file.c
  lines.c
  npy.c
  npy_header.c
  object.c
  path.c
  source.c
  stack.c
  table.c
  text.c
  verdict.c
  version.c
)
target_compile_definitions(tileproof_oracle PRIVATE TP_VERSION="${PROJECT_VERSION}")
