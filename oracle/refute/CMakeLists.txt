target_sources(tileproof_prove PRIVATE
  hostile.c
  leads.c
  lemmas.c
  locate.c
  replay.c
  search.c
  shrink.c
  sizes.c
  survey.c
  trial.c
  vacuity.c
)
