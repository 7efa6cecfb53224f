target_sources(tileproof_oracle PRIVATE
  expr.c
  fold.c
  handle.c
  map.c
  normal_form.c
  print.c
)
