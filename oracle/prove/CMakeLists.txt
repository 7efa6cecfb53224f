target_sources(tileproof_prove PRIVATE
  solver.c
)
