target_sources(tileproof_oracle PRIVATE
  bulk.c
  bulk_blocks.c
  bulk_contraction.c
  bulk_field.c
  evaluator.c
  input.c
  memo.c
  requirements.c
  run.c
  value.c
)
