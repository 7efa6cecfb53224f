target_sources(tileproof_oracle PRIVATE
  bulk/blocks.c
  bulk/bulk.c
  bulk/contraction.c
  bulk/field.c
  check/check.c
  check/example.c
  check/example_sizes.c
  check/leeway.c
  evaluator.c
  input.c
  memo.c
  requirements.c
  run.c
  value.c
)
