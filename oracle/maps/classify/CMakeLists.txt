target_sources(tileproof_oracle PRIVATE
  attention.c
  body.c
  classification.c
  contraction.c
  convolution.c
  nest.c
  packing.c
  packing_match.c
  packing_rules.c
  parsed_nests.c
  pattern.c
)
