target_sources(tileproof_oracle PRIVATE
  evaluator.c
  input.c
  memo.c
  requirements.c
  run.c
  value.c
)
