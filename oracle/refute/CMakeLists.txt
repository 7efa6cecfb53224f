target_sources(tileproof_prove PRIVATE
  hostile.c
  leads.c
  locate.c
  replay.c
  search.c
  shrink.c
  sizes.c
  survey.c
  trial.c
  vacuity.c
)
