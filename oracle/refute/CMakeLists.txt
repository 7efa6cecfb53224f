target_sources(tileproof_prove PRIVATE
  leads.c
  search.c
  shrink.c
  sizes.c
  survey.c
  trial.c
)
