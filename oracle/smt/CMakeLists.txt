target_sources(tileproof_prove PRIVATE
  encode.c
  encode_op.c
  sample.c
  solver.c
  job.c
)
