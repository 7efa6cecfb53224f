target_sources(tileproof_prove PRIVATE
  counterexample.c
  report.c
  verify.c
)
