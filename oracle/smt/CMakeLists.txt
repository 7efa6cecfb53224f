target_sources(tileproof_prove PRIVATE
  background.c
  encode.c
  encode_op.c
  sample.c
  solver.c
  job.c
)
