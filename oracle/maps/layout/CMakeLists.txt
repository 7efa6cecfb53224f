target_sources(tileproof_oracle PRIVATE
  choose.c
  emit.c
  emit_layout.c
  emit_packing.c
  encoding.c
  encoding_read.c
  layout.c
  pack.c
  tile_table.c
)
