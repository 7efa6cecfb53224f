target_sources(tileproof_prove PRIVATE
  counterexample.c
  cut.c
  explain.c
  layer.c
  outline.c
  report.c
  signature.c
  speculation.c
  stages.c
  verify.c
)

# Whole files and JSON are in the harness library, so that the prover does without jansson.
if(TARGET tileproof_harness)
  target_sources(tileproof_harness PRIVATE
    callers.c
    compare.c
    evidence.c
    html.c
    job.c
    json.c
    json_file.c
    report_json.c
    tiles.c
  )
endif()
