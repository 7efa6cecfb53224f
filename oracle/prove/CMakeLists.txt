target_sources(tileproof_prove PRIVATE
  rules/algebra.c
  rules/constants.c
  rules/enumerate.c
  rules/expand.c
  rules/induction.c
  rules/match.c
  rules/pieces.c
  rules/replacement.c
  rules/safety.c
  rules/shift.c
  rules/summary.c
  search/prover.c
  search/radix.c
  search/refine.c
  search/witness.c
)
