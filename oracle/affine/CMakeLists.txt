target_sources(tileproof_oracle PRIVATE
  read.c
)
