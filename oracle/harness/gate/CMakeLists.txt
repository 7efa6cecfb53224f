target_sources(tileproof PRIVATE
  baseline.c
  file.c
  lit.c
  report.c
)
