target_sources(tileproof_prove PRIVATE
  claim.c
  equality.c
  image.c
  map_prover.c
)
