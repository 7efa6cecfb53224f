target_sources(tileproof_oracle PRIVATE
  arena.c
  array.c
  clock.c
  context.c
  dtype.c
  file.c
  flushing.c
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

# These formats need a JSON and a zip library, which only the harness links.
if(TARGET tileproof_harness)
  target_sources(tileproof_harness PRIVATE array_file.c)
endif()
