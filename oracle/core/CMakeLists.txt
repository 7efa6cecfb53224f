target_sources(tileproof_oracle PRIVATE
  alpha.c
  build.c
  expr.c
  function.c
  index.c
  loop.c
  op.c
  print.c
  rewrite.c
  same_loop.c
  sum.c
  tensor.c
)
