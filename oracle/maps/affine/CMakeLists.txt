target_sources(tileproof_oracle PRIVATE
  expr.c
  fold.c
  handle.c
  map.c
  print.c
  simplify.c
)
