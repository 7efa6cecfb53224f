/* A lemma becomes a small pair of functions: copies of its two tensors, at fixed sizes, in which
 * the tensors of earlier lemmas are arguments. */
#include "refute/lemmas.h"

#include "base/random.h"
#include "base/stack.h"
#include "core/loop.h"
#include "refute/search.h"

enum { MOST_FORMS = 12, LEMMA_STEPS = 400000 };

typedef struct {
  tp_rewriter rewriter;    /* First, so that a visit finds the rest. */
  tp_evaluator *evaluator; /* Bound to the sizes. */
  const tp_table *cuts;    /* From a tensor of either side to its cut point. */
  const tp_cut_point *own;
  tp_table copies;
  tp_function *function; /* Collects the arguments. */
} isolation;

static const tp_expr *fixed_size(isolation *s, const tp_expr *size) {
  const tp_value value = tp_evaluate(s->evaluator, size);
  if (value.state || value.number.integer < 0)
    tp_raise(s->rewriter.core->ctx, TP_UNSUPPORTED, TP_NOWHERE, "a size is not known");
  return tp_index(s->rewriter.core, value.number.integer);
}

static const tp_tensor *argument_for(isolation *s, const tp_tensor *tensor) {
  tp_core *core = s->rewriter.core;
  tp_table_entry *known = tp_table_entry_at(&s->copies, tensor);
  if (known->value) return known->value;
  const tp_expr *shape[TP_MAX_RANK];
  for (size_t d = 0; d < tensor->rank; d++) shape[d] = fixed_size(s, tensor->shape[d]);
  tp_tensor *argument =
      tp_tensor_create(core, TP_TENSOR_ARGUMENT, tensor->type, tensor->rank, shape);
  argument->position = s->function->arguments.count;
  argument->name = "cut";
  TP_PUSH(core->arena, s->function->arguments, argument);
  return known->value = argument;
}

static tp_tensor *begin_copy(isolation *s, const tp_tensor *tensor) {
  tp_core *core = s->rewriter.core;
  const tp_expr **shape = TP_NEW_ARRAY(core->arena, const tp_expr *, tensor->rank);
  for (size_t d = 0; d < tensor->rank; d++) shape[d] = tp_rewrite(&s->rewriter, tensor->shape[d]);
  tp_tensor *copy = tp_tensor_create(core, tensor->kind, tensor->type, tensor->rank, shape);
  copy->capture_count = tensor->capture_count;
  copy->params = tensor->params;
  copy->position = tensor->position;
  tp_table_entry_at(&s->copies, tensor)->value = copy;
  return copy;
}

static void copy_loop(isolation *s, const tp_loop *loop) {
  tp_arena *arena = s->rewriter.core->arena;
  tp_loop *copy = TP_COPY_ARRAY(arena, tp_loop, loop, 1);
  copy->trip_count = tp_rewrite(&s->rewriter, loop->trip_count);
  copy->carried = TP_NEW_ARRAY(arena, tp_tensor *, loop->count);
  for (size_t i = 0; i < loop->count; i++) {
    const tp_expr *initial = tp_rewrite(&s->rewriter, loop->carried[i]->initial);
    copy->carried[i] = begin_copy(s, loop->carried[i]);
    copy->carried[i]->loop = copy;
    copy->carried[i]->initial = initial;
  }
  for (size_t i = 0; i < loop->count; i++)
    copy->carried[i]->body = tp_rewrite(&s->rewriter, loop->carried[i]->body);
}

static const tp_tensor *copy_of(isolation *s, const tp_tensor *tensor) {
  tp_check_stack(s->rewriter.core->ctx);
  if (tensor->kind == TP_TENSOR_CONSTANT) return tensor;
  if (tensor->kind == TP_TENSOR_ARGUMENT) return argument_for(s, tensor);
  if (!tp_table_get_at(&s->copies, tensor) && tensor->loop) copy_loop(s, tensor->loop);
  if (!tp_table_get_at(&s->copies, tensor)) {
    const tp_expr *body = tp_rewrite(&s->rewriter, tensor->body);
    begin_copy(s, tensor)->body = body;
  }
  return tp_table_get_at(&s->copies, tensor);
}

static const tp_expr *visit(tp_rewriter *rewriter, const tp_expr *expr) {
  isolation *s = (isolation *)rewriter;
  tp_core *core = rewriter->core;
  if (expr->kind == TP_EXPR_SIZE) return fixed_size(s, expr);
  if (expr->kind != TP_EXPR_READ) return NULL;
  const tp_expr **args = TP_NEW_ARRAY(core->arena, const tp_expr *, expr->arg_count);
  for (size_t i = 0; i < expr->arg_count; i++) args[i] = tp_rewrite(rewriter, expr->args[i]);
  const tp_cut_point *cut = tp_table_get_at(s->cuts, expr->tensor);
  const bool is_cut = cut && cut < s->own && cut->statement.before != s->own->statement.before;
  if (!is_cut) return tp_read_params(core, copy_of(s, expr->tensor), args);
  const tp_correspondence *pair = &cut->statement;
  if (expr->tensor == pair->before) return tp_read(core, argument_for(s, pair->before), args);
  const tp_expr *index[TP_MAX_RANK];
  for (size_t d = 0; d < pair->before->rank; d++)
    index[d] = tp_substitute(core, tp_rewrite(rewriter, pair->map[d]), pair->index, args,
                             pair->after->rank);
  return tp_read(core, argument_for(s, pair->before), index);
}

static const char *value_text(tp_tester *tester, tp_side side) {
  tp_evaluator *evaluator = &tester->evaluators[TP_AFTER];
  const tp_tensor *result = tester->sides[side]->results.items[0];
  tp_evaluator_restart(evaluator, 16 * (int64_t)LEMMA_STEPS);
  const tp_value value = tp_evaluate_element(evaluator, result, tester->finding.site.index);
  char digits[TP_NUMBER_TEXT_SIZE];
  tp_number_text(result->type, value.number, digits);
  return value.state ? "undefined" : tp_strdup(tester->core->arena, digits);
}

static void search_lemma(const tp_tester *whole, isolation *s, tp_weak_lemmas *weak) {
  tp_core *core = whole->core;
  const tp_correspondence *pair = &s->own->statement;
  tp_function sides[2] = {{.core = core, .freedoms = whole->sides[TP_BEFORE]->freedoms},
                          {.core = core}};
  s->function = &sides[TP_BEFORE];
  const tp_expr *shape[TP_MAX_RANK], *undefined = tp_undefined(core, pair->before->type);
  const tp_expr *const elements[] = {
      tp_select(core, pair->guard, tp_element_of(core, pair->before, pair->map), undefined),
      tp_element_of(core, pair->after, pair->index)};
  for (size_t d = 0; d < pair->after->rank; d++) shape[d] = fixed_size(s, pair->after->shape[d]);
  for (size_t side = 0; side < 2; side++)
    TP_PUSH(core->arena, sides[side].results,
            tp_computed(core, pair->after->rank, shape, pair->index,
                        tp_rewrite(&s->rewriter, elements[side])));
  sides[TP_AFTER].arguments = sides[TP_BEFORE].arguments;

  tp_tester tester = {.prover = whole->prover,
                      .sides = {&sides[TP_BEFORE], &sides[TP_AFTER]},
                      .seed = whole->seed,
                      .skips_nans = true,
                      .has_finite_inputs = whole->has_finite_inputs,
                      .given =
                          TP_NEW_ARRAY(core->arena, tp_given, sides[TP_BEFORE].arguments.count)};
  tp_tester_init(&tester);
  tp_sizes sizes = tp_find_sizes(&tester);
  TP_PUSH(core->arena, sizes.valid, sizes.fixed);
  tp_search_hostile_values(&sizes, LEMMA_STEPS);
  if (tester.finding.fault != TP_FAULT_VALUE) return;
  const char *before = value_text(&tester, TP_BEFORE), *after = value_text(&tester, TP_AFTER);
  TP_PUSH(core->arena, *weak,
          (tp_weak_lemma){s->own->after_loc, tester.survey.has_exponentials, {before, after}});
}

/* Repeated layers give lemmas with the same laws, about tensors of the same shapes and top op. */
static uint64_t form_of(const tp_cut_point *point) {
  const tp_tensor *tensor = point->statement.after;
  uint64_t form = tp_mix(tp_mix(point->laws, tensor->body->op), tensor->body->flags);
  for (size_t d = 0; d < tensor->rank; d++) form = tp_mix(form, tensor->shape[d]->id);
  return form;
}

/* Only one with a tensor of floats, all of which it covers, is cut. Others are computed. */
static tp_table find_cuts(const tp_prover *prover) {
  tp_table cuts = {.arena = prover->core->arena};
  for (size_t i = prover->cut_points.count; i-- > 0;) {
    const tp_correspondence *pair = &prover->cut_points.items[i].statement;
    if (!tp_is_float(pair->before->type) || !tp_is_true(pair->guard) || pair->before->loop ||
        pair->after->loop)
      continue;
    tp_table_entry_at(&cuts, pair->before)->value = &prover->cut_points.items[i];
    tp_table_entry_at(&cuts, pair->after)->value = &prover->cut_points.items[i];
  }
  return cuts;
}

void tp_search_lemmas(const tp_sizes *sizes, tp_weak_lemmas *out_weak) {
  const tp_tester *tester = sizes->tester;
  const tp_prover *prover = tester->prover;
  tp_core *core = tester->core;
  if (!sizes->valid.count) return;
  const tp_table cuts = find_cuts(prover);
  tp_table forms = {.arena = core->arena};
  tp_evaluator evaluator = {
      .core = core,
      .inputs = tp_inputs_of_sizes(sizes, sizes->valid.items[sizes->valid.count > 1])};
  for (size_t i = 0; i < prover->cut_points.count && forms.count < MOST_FORMS; i++) {
    const tp_cut_point *point = &prover->cut_points.items[i];
    const uint64_t form = form_of(point);
    if (!(point->laws & (TP_LAWS_THAT_ROUND | TP_LAW_FINITE)) ||
        tp_table_get(&forms, &form, sizeof form))
      continue;
    tp_table_entry_for(&forms, &form, sizeof form)->value = point;
    tp_evaluator_restart(&evaluator, LEMMA_STEPS);
    isolation s = {{.core = core, .visit = visit}, &evaluator, &cuts, point,
                   {.arena = core->arena},         NULL};
    search_lemma(tester, &s, out_weak);
  }
}
