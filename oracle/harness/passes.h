/* Following functions through a log of dumps, and checking each pass. */
#ifndef TP_HARNESS_PASSES_H
#define TP_HARNESS_PASSES_H

#include "harness/dumps.h"
#include "harness/outcome.h"

/* Passes in a row that changed a function, and were neither proved nor refuted. */
typedef struct pass_stretch {
  const char *first, *last;
  size_t count;
  outcome why; /* For the first. */
} pass_stretch;

/* What the passes did to one function. */
typedef struct pass_trail {
  const char *function;
  size_t occurrence; /* Among the functions of that name in one dump. */
  bool is_born;      /* A pass made it. */
  bool is_complete;  /* The steps reach the last dump. */
  size_t step_count, changed_count, proved_count;
  TP_LIST(pass_stretch) open;
  outcome worst;    /* Proved only if every step is. Of equals, the first. */
  const char *pass; /* Of the worst step; "a, b" where the state between them is unsupported. */
  size_t line;
  const char *before, *after; /* The dumps around the first step that is refuted. */
  const char *last_wrong;     /* The canonical text after the last. */
} pass_trail;

typedef TP_LIST(pass_trail) pass_trails;

typedef struct pass_followers {
  /* The terms for a function, or NULL if it is not to be followed. */
  const judging *(*terms_for)(void *user, const char *name, bool is_born);
  void *user;
} pass_followers;

/* Compares each state of each function with the one before. A dump that cannot be read gives a
 * trail whose function is "". */
pass_trails tp_pass_log_follow(tp_arena *arena, const pass_log *log, pass_followers followers);

/* Indented lines that name the open stretches, and the same for a JSON report. */
const char *tp_trail_stretches_text(tp_arena *arena, const pass_trail *trail);
json_t *tp_trail_stretches_json(const pass_trail *trail);

#endif
