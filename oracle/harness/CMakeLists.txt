target_sources(tileproof PRIVATE
  outcome.c
  pair.c
  passes.c
  pool.c
  process.c
  tally.c
)
add_subdirectory(gate)
