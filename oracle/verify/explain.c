#include "verify/explain.h"

#include "base/stack.h"
#include "prove/search/derivations.h"

#include <string.h>

enum { MAX_PLACES = 3, MAX_LINES = 60, MAX_DEPTH = 7 };

static const tp_law_words laws[] = {
    {TP_LAW_REORDER, "order", "the terms of a reduction may be combined in any order"},
    {TP_LAW_ZERO_SIGN, "zero", "the sign of a zero that a sum gives is ignored"},
    {TP_LAW_FOLDED, "folding",
     "a constant expression equals its rounded value, to 4 ulps if it calls a math function"},
    {TP_LAW_FINITE, "finite",
     "float inputs are finite, nothing overflows, and `before` divides no float by zero"},
    {TP_LAW_REGROUP, "regrouping", "scalar sums and products may be regrouped"},
    {TP_LAW_FUSE, "fusing", "a product and a sum may be fused"},
    {TP_LAW_ALGEBRA, "algebra",
     "float arithmetic within one format follows the laws of real numbers"},
    {TP_LAW_SHIFT, "shift",
     "exp(a - b) is exp(a) / exp(b), and subtracting the maximum prevents overflow"},
    {TP_LAW_LOG2E, "log2(e)",
     "a constant that is log2(e) rounded to its format stands for log2(e)"},
    {TP_LAW_MASK, "mask", "no row of a softmax is masked whole"},
    {TP_LAW_NARROWING, "narrowing",
     "a rounding to a narrower format may be moved past a rescaling"},
    {TP_LAW_WIDER_SUM, "wider sum",
     "a reduction may be summed in a wider format, and rounded once"},
};

const tp_law_words *tp_law_words_at(size_t position) {
  return position < TP_COUNT(laws) ? &laws[position] : NULL;
}

static void append_place(tp_text *text, tp_loc loc) {
  const char *slash = strrchr(loc.source->name, '/');
  tp_append(text, "%s:%zu", slash ? slash + 1 : loc.source->name, tp_loc_line(loc));
}

typedef struct {
  tp_law law;
  tp_loc places[MAX_PLACES + 1];
  size_t count;
} place_search;

static bool collect_place(void *user, const tp_derivation *step, tp_loc loc) {
  place_search *search = user;
  bool is_new = step->own_laws & search->law && loc.source && search->count <= MAX_PLACES;
  for (size_t i = 0; is_new && i < search->count; i++)
    is_new = search->places[i].source != loc.source || search->places[i].offset != loc.offset;
  if (is_new) search->places[search->count++] = loc;
  return step->laws & search->law && search->count <= MAX_PLACES;
}

void tp_append_law_places(tp_text *text, tp_core *core, const tp_theorem *theorem, tp_law law) {
  place_search search = {.law = law};
  tp_visit_steps(core, theorem, collect_place, &search);
  for (size_t i = 0; i < search.count && i < MAX_PLACES; i++) {
    tp_append(text, i ? ", " : " (");
    append_place(text, search.places[i]);
  }
  if (search.count) tp_append(text, search.count > MAX_PLACES ? ", ...)" : ")");
}

static const char *const rules[TP_RULE_COUNT] = {
    [TP_RULE_UNDEFINED] = "undefined: `before` leaves this value open",
    [TP_RULE_CASES] = "cases: the goal holds on both sides of a condition",
    [TP_RULE_CONGRUENCE] = "congruence: the same ops on equal operands",
    [TP_RULE_SOLVER] = "solver: the two values are equal",
    [TP_RULE_ENUMERATION] = "enumeration: constants agree element by element",
    [TP_RULE_MATCHING] = "matching: the terms correspond one to one",
    [TP_RULE_NORMAL_FORM] = "normal form: quotients and maxima in one spelling",
    [TP_RULE_WIDENING] = "widening: the same arithmetic in a wider format, then rounded",
    [TP_RULE_BASE] = "base: exp2(x) is exp(x * log(2))",
    [TP_RULE_SHIFT] = "shift: the subtracted maximum cancels",
    [TP_RULE_OWNER] = "owner: one iteration writes each element",
    [TP_RULE_LAST_WRITER] = "last writer: the last iteration to write an element decides it",
    [TP_RULE_ACCUMULATION] = "accumulation: the loop is a reduction",
    [TP_RULE_RESCALING] = "rescaling: the loop is a sum under a running maximum",
    [TP_RULE_HYPOTHESIS] = "hypothesis: the loops agreed before this iteration",
    [TP_RULE_INDUCTION] = "induction: two loops start alike and stay alike",
    [TP_RULE_LEMMA] = "lemma: this tensor equals its counterpart",
    [TP_RULE_REQUIREMENT] = "requirement: no undefined behaviour here",
    [TP_RULE_RESULT] = "result: the shapes and the elements are equal",
    [TP_RULE_FUNCTION] = "function",
};

typedef TP_LIST(const tp_derivation *) step_list;

typedef struct {
  tp_text *text;
  tp_core *core;
  tp_table seen;
  step_list lemmas; /* Shown beside the results that use them, not within. */
  size_t line_count, hidden_count;
} printer;

/* One line: a step, with those of its premises that would only repeat it. */
typedef struct {
  const tp_derivation *step;
  unsigned laws;
  size_t query_count;
  bool compares; /* It has a premise about two values. */
  step_list children;
} line;

static bool joins_line(const tp_derivation *step, const tp_derivation *parent) {
  const bool is_about_index = step->goal.before && step->goal.before->type == TP_INDEX;
  const bool is_routine = step->rule == TP_RULE_CASES || step->rule == TP_RULE_CONGRUENCE;
  const bool parent_is_routine =
      parent->rule == TP_RULE_CASES || parent->rule == TP_RULE_CONGRUENCE;
  return step->rule == TP_RULE_NONE || is_about_index ||
         (is_routine && (parent_is_routine || parent->rule == TP_RULE_MATCHING));
}

static void gather(printer *p, line *l, const tp_derivation *step) {
  tp_check_stack(p->core->ctx);
  l->laws |= step->own_laws;
  l->query_count += step->query_count;
  for (size_t i = 0; i < step->premises.count; i++) {
    const tp_derivation *premise = tp_derivation_of(step->premises.items[i]);
    l->compares |= premise->goal.before != NULL;
    tp_table_entry *entry = tp_table_entry_at(&p->seen, premise);
    if (entry->value) continue;
    entry->value = premise;
    if (joins_line(premise, l->step))
      gather(p, l, premise);
    else
      TP_PUSH(p->core->arena, *(premise->rule == TP_RULE_LEMMA ? &p->lemmas : &l->children),
              premise);
  }
}

static void append_queries(tp_text *text, size_t count) {
  if (count) tp_append(text, "; %zu %s to Z3", count, count == 1 ? "query" : "queries");
}

static void append_line(printer *p, const line *l, size_t depth) {
  const tp_rule rule = l->step->rule;
  const bool is_plain = (rule == TP_RULE_RESULT || rule == TP_RULE_LEMMA) && !l->compares;
  tp_append(p->text, "  %*s%s%s", (int)(2 * depth), "", rules[rule],
            is_plain ? ", in one normal form" : "");
  append_queries(p->text, l->query_count);
  for (size_t i = 0, listed = 0; i < TP_COUNT(laws); i++)
    if (l->laws & laws[i].law)
      tp_append(p->text, "%s%s", listed++ ? ", " : "; assumes ", laws[i].name);
  if (l->step->loc.source) {
    tp_append(p->text, " (");
    append_place(p->text, l->step->loc);
    tp_append(p->text, ")");
  }
  tp_append(p->text, "\n");
}

static void append_step(printer *p, const tp_derivation *step, size_t depth) {
  line l = {.step = step};
  gather(p, &l, step);
  if (depth > MAX_DEPTH || p->line_count == MAX_LINES) {
    p->hidden_count++;
  } else {
    p->line_count++;
    append_line(p, &l, depth);
  }
  for (size_t i = 0; i < l.children.count; i++) append_step(p, l.children.items[i], depth + 1);
}

void tp_append_proof(tp_text *text, tp_core *core, const tp_theorem *theorem) {
  const tp_derivation *whole = tp_derivation_of(theorem);
  printer p = {.text = text, .core = core, .seen = {.arena = core->arena}};
  step_list results = {0};
  size_t requirement_count = 0, query_count = 0;
  for (size_t i = 0; i < whole->premises.count; i++) {
    const tp_derivation *step = tp_derivation_of(whole->premises.items[i]);
    if (step->rule == TP_RULE_RESULT) TP_PUSH(core->arena, results, step);
    if (step->rule != TP_RULE_REQUIREMENT) continue;
    requirement_count++;
    query_count += step->query_count;
  }
  tp_append(text, "  proof\n");
  if (requirement_count) {
    tp_append(text, "    requirements: %zu, none broken", requirement_count);
    append_queries(text, query_count);
    tp_append(text, "\n");
  }
  for (size_t i = 0; i < results.count; i++) append_step(&p, results.items[i], 1);
  for (size_t i = 0; i < p.lemmas.count; i++) append_step(&p, p.lemmas.items[i], 1);
  if (p.hidden_count)
    tp_append(text, "    ... and %zu more steps, with %zu lemmas in all\n", p.hidden_count,
              p.lemmas.count);
}
