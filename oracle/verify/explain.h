/* A proof as a person reads it. */
#ifndef TP_VERIFY_EXPLAIN_H
#define TP_VERIFY_EXPLAIN_H

#include "base/text.h"
#include "prove/rules/theorem.h"

/* One sentence for each law in tp_law, and a name of a word or two. */
typedef struct tp_law_words {
  tp_law law;
  const char *name, *sentence;
} tp_law_words;

/* NULL past the end. */
const tp_law_words *tp_law_words_at(size_t position);

/* Appends " (a.mlir:3, a.mlir:9)": the first few places where the proof itself uses `law`. */
void tp_append_law_places(tp_text *text, tp_core *core, const tp_theorem *theorem, tp_law law);

/* Appends the steps of a function's proof, as an indented tree of bounded length. */
void tp_append_proof(tp_text *text, tp_core *core, const tp_theorem *theorem);

#endif
