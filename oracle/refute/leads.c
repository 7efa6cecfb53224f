/* Turning Z3's models into trials. A model alone refutes nothing. */
#include "refute/search.h"

#include <math.h>

enum { MAX_FOLLOWED = 8, USUAL_STEPS = 20000, MOST_STEPS = 50000000, TOTAL_STEPS = 20000000 };

typedef struct {
  size_t argument;
  int64_t position;
  tp_number value;
} element;

typedef struct {
  tp_prover *prover;
  const tp_input *inputs;
  bool allows_nan;
  TP_LIST(element) elements;
} element_search;

static bool model_number(tp_prover *prover, const tp_expr *read, bool allows_nan,
                         tp_number *out_value) {
  if (!tp_is_float(read->type)) return tp_model_value(prover, read, &out_value->integer);
  if (!tp_solver_real(prover->solver, read, &out_value->real)) return false;
  out_value->real = tp_float_round(read->type, out_value->real);
  return isfinite(out_value->real) || (allows_nan && isnan(out_value->real));
}

static tp_walk_step collect_element(void *user, const tp_expr *expr) {
  element_search *search = user;
  if (!(expr->flags & TP_HAS_INPUT_READ) || expr->kind == TP_EXPR_REDUCE) return TP_WALK_PAST;
  if (expr->kind != TP_EXPR_READ || expr->tensor->kind != TP_TENSOR_ARGUMENT) return TP_WALK_INTO;
  element found = {.argument = expr->tensor->position};
  for (size_t i = 0; i < expr->arg_count; i++) {
    const int64_t size = search->inputs[found.argument].shape[i];
    int64_t index;
    if (!tp_model_value(search->prover, expr->args[i], &index) || index < 0 || index >= size)
      return TP_WALK_INTO;
    found.position = found.position * size + index;
  }
  if (model_number(search->prover, expr, search->allows_nan, &found.value))
    TP_PUSH(search->prover->core->arena, search->elements, found);
  return TP_WALK_INTO;
}

static bool find_site(const tp_tester *tester, const tp_lead *lead, tp_site *out_site) {
  tp_prover *prover = tester->prover;
  *out_site = (tp_site){.requirement = lead->requirement, .result = lead->result};
  TP_LIST(int64_t) point = {0};
  for (const tp_scope *scope = lead->requirement ? lead->requirement->scope : NULL; scope;
       scope = scope->outer) {
    int64_t value;
    if (!scope->variable) continue;
    if (!tp_model_value(prover, scope->variable, &value)) return false;
    TP_PUSH(tester->core->arena, point, value);
  }
  out_site->point = point.items;
  for (size_t i = 0; lead->index && i < tester->sides[TP_BEFORE]->results.items[lead->result]->rank;
       i++)
    if (!tp_model_value(prover, lead->index[i], &out_site->index[i])) return false;
  return true;
}

typedef enum { AS_GENERATED, AS_MODELLED, AS_ONES } element_use;

static void follow(const tp_sizes *sizes, const tp_lead *lead, int64_t limit) {
  static const struct {
    tp_pattern background;
    element_use use;
  } variants[] = {{TP_PATTERN_SMALL, AS_GENERATED},    {TP_PATTERN_ZEROS, AS_ONES},
                  {TP_PATTERN_ZEROS, AS_MODELLED},     {TP_PATTERN_ONES, AS_MODELLED},
                  {TP_PATTERN_NEGATIVE, AS_GENERATED}, {TP_PATTERN_ALL_BITS, AS_GENERATED}};
  tp_tester *tester = sizes->tester;
  tp_arena *arena = tester->core->arena;
  int64_t *values = TP_NEW_ARRAY(arena, int64_t, sizes->group_count);
  tp_site site;
  if (!tp_smallest_sizes(sizes, lead->formula, values) || !find_site(tester, lead, &site)) return;
  element_search search = {.prover = tester->prover,
                           .inputs = tp_inputs_of_sizes(sizes, values),
                           .allows_nan = !tester->has_finite_inputs};
  if (!search.inputs) return;
  if (lead->term) tp_walk(tester->core, lead->term, collect_element, &search);
  tp_walk(tester->core, lead->formula, collect_element, &search);

  for (size_t v = 0;
       v < TP_COUNT(variants) && !tester->finding.fault && tester->steps_spent < limit; v++) {
    tp_input *inputs = tp_inputs_of_sizes(sizes, values);
    tp_apply_style(tester, inputs, (tp_input_style){.pattern = variants[v].background}, v);
    for (size_t i = 0; i < search.elements.count; i++) {
      const element *chosen = &search.elements.items[i];
      tp_input *input = &inputs[chosen->argument];
      const bool steers =
          !tp_is_float(input->type) && (input->rank == 0 || input->type == TP_INDEX);
      if (variants[v].use == AS_MODELLED || steers)
        tp_input_choose(arena, input, chosen->position, chosen->value);
      else if (variants[v].use == AS_ONES)
        tp_input_choose(arena, input, chosen->position,
                        tp_integer(tester->core, input->type, 1)->number);
    }
    if (tp_run_trial(tester, inputs, &site,
                     (tp_effort){.usual = USUAL_STEPS, .most = MOST_STEPS}) == TP_UNFINISHED)
      return;
  }
}

/* The first leads are the most specific, and the last are the ones that ended the proof. */
void tp_follow_leads(const tp_sizes *sizes) {
  const tp_prover *prover = sizes->tester->prover;
  const size_t count = prover->leads.count;
  const int64_t limit = sizes->tester->steps_spent + TOTAL_STEPS;
  for (size_t i = 0; i < count && i < MAX_FOLLOWED && !sizes->tester->finding.fault &&
                     sizes->tester->steps_spent < limit;
       i++)
    follow(sizes, &prover->leads.items[i % 2 ? count - 1 - i / 2 : i / 2], limit);
}
