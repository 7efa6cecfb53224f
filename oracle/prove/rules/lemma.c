/* Lemmas between inner tensors, and cutting at them.
 *
 * What holds for every input holds for the values of an inner tensor. So once a tensor of `after`
 * is known to refine one of `before`, both can be replaced by one new input, and what lies behind
 * them need not be looked at again. */
#include "base/stack.h"
#include "core/alpha.h"
#include "prove/rules/expanding.h"

bool tp_can_cut(const tp_tensor *tensor) {
  if (!tensor->body || tensor->capture_count != (tensor->loop != NULL)) return false;
  for (size_t i = 0; i < tensor->rank; i++)
    if (tensor->shape[i]->free_count) return false;
  return true;
}

const tp_expr *tp_element_of(tp_core *core, const tp_tensor *tensor, const tp_expr *const *index) {
  if (!tensor->loop) return tp_read(core, tensor, index);
  const tp_expr **args = TP_NEW_ARRAY(core->arena, const tp_expr *, tensor->rank + 1);
  args[0] = tensor->loop->trip_count;
  for (size_t i = 0; i < tensor->rank; i++) args[i + 1] = index[i];
  return tp_read_params(core, tensor, args);
}

const tp_correspondence *tp_lemma_statement(const tp_lemma *lemma) {
  return &lemma->statement;
}

const tp_theorem *tp_lemma_theorem(const tp_lemma *lemma) {
  return lemma->theorem;
}

/* The input that stands for something about `tensor` in this expansion. They are numbered as they
 * are met, so that layers of one form give goals of one form. */
static const tp_expr *read_stand_in(tp_expansion *x, const tp_tensor *tensor, tp_dtype type,
                                    bool may_be_infinite, bool is_validity,
                                    const tp_expr *const *index) {
  tp_rules *rules = x->rules;
  const size_t own_key[] = {tensor->id, is_validity, may_be_infinite};
  tp_table_entry *own = tp_table_entry_for(&x->stand_ins, own_key, sizeof own_key);
  if (!own->value) {
    size_t key[TP_MAX_RANK + 3] = {x->stand_ins.count, type, may_be_infinite};
    for (size_t i = 0; i < tensor->rank; i++)
      key[3 + i] = tp_with_aliases(rules, tensor->shape[i])->id;
    tp_table_entry *shared =
        tp_table_entry_for(&rules->stand_ins, key, (3 + tensor->rank) * sizeof *key);
    if (!shared->value) {
      tp_tensor *input =
          tp_tensor_create(rules->core, TP_TENSOR_ARGUMENT, type, tensor->rank, tensor->shape);
      input->position = rules->before->arguments.count + key[0] - 1;
      input->name = "cut";
      input->holds_non_finite = may_be_infinite;
      shared->value = input;
    }
    own->value = shared->value;
  }
  return tp_read(rules->core, own->value, index);
}

static const tp_expr *read_cut(tp_expansion *x, const tp_lemma *lemma,
                               const tp_expr *const *index) {
  tp_core *core = x->rules->core;
  const tp_tensor *tensor = lemma->statement.before;
  const tp_expr *value =
      read_stand_in(x, tensor, tensor->type, lemma->may_be_infinite, false, index);
  if (!lemma->may_be_poison) return value;
  return tp_select(core, read_stand_in(x, tensor, TP_I1, false, true, index), value,
                   tp_poison(core, tensor->type));
}

static bool is_stand_in(const tp_rules *rules, const tp_tensor *argument) {
  return argument->position >= rules->before->arguments.count;
}

/* The products of a reduction may be fused. In a long function a rounding many layers back would
 * keep every later step from being cut. There, one that has since gone into a reduction, whose
 * order moves the value as much, is left to the trials. */
static bool hides_a_rounding(const tp_rules *rules, const tp_lemma *lemma) {
  enum { MOST_OPS = 32 };
  const tp_theorem *theorem = lemma->theorem;
  const bool is_long = rules->before->definitions.count > MOST_OPS;
  unsigned laws = is_long ? theorem->recent_laws : theorem->derivation.laws;
  if (laws & TP_LAW_REORDER) laws &= ~(unsigned)TP_LAW_FUSE;
  return laws & TP_LAWS_THAT_ROUND;
}

const tp_expr *tp_cut_read(tp_step *step, tp_expansion *x, const tp_expr *read) {
  tp_core *core = step->core;
  const tp_tensor *tensor = read->tensor;
  if (tensor->kind == TP_TENSOR_ARGUMENT && tensor->rank && tp_is_float(tensor->type) &&
      !is_stand_in(x->rules, tensor))
    return read_stand_in(x, tensor, tensor->type, false, false, read->args);
  if (!tp_can_cut(tensor)) return NULL;
  if (tensor->loop && read->args[0] != tp_expand_in(step, x, tensor->loop->trip_count)) return NULL;
  const tp_lemma *lemma = x->plan.cut(x->plan.user, tensor);
  if (!lemma || (tensor != lemma->statement.before && tensor != lemma->statement.after))
    return NULL;
  if (x->is_exact && hides_a_rounding(x->rules, lemma)) return NULL;
  tp_use(step, lemma->theorem);
  const tp_correspondence *known = &lemma->statement;
  const tp_expr *const *index = read->args + tensor->capture_count;
  if (tensor == known->before) return read_cut(x, lemma, index);
  const tp_expr **mapped = TP_NEW_ARRAY(core->arena, const tp_expr *, known->before->rank);
  for (size_t i = 0; i < known->before->rank; i++)
    mapped[i] = tp_substitute(core, tp_with_aliases(x->rules, known->map[i]), known->index, index,
                              tensor->rank);
  const tp_expr *guard = tp_with_aliases(x->rules, known->guard);
  return tp_select(core, tp_substitute(core, guard, known->index, index, tensor->rank),
                   read_cut(x, lemma, mapped), read);
}

static tp_walk_step note_tensors(void *user, const tp_expr *expr);

static void note_tensor(tp_rules *rules, const tp_tensor *tensor) {
  tp_table_entry *entry = tp_table_entry_at(&rules->tensors_of_before, tensor);
  if (entry->value) return;
  entry->value = tensor;
  if (tensor->body) tp_walk(rules->core, tensor->body, note_tensors, rules);
  if (tensor->initial) tp_walk(rules->core, tensor->initial, note_tensors, rules);
}

static tp_walk_step note_tensors(void *user, const tp_expr *expr) {
  if (!(expr->flags & (TP_HAS_COMPUTED_READ | TP_HAS_CARRIED_READ))) return TP_WALK_PAST;
  if (expr->kind == TP_EXPR_READ) note_tensor(user, expr->tensor);
  return TP_WALK_INTO;
}

/* Whether a result or a requirement of `before` depends on it. */
static bool is_of_before(tp_rules *rules, const tp_tensor *tensor) {
  const tp_function *before = rules->before;
  if (!rules->tensors_of_before.count) {
    for (size_t i = 0; i < before->results.count; i++) note_tensor(rules, before->results.items[i]);
    for (size_t i = 0; i < before->requirements.count; i++) {
      const tp_piece piece = tp_piece_of_requirement(rules->core, &before->requirements.items[i]);
      tp_walk(rules->core, tp_implies(rules->core, piece.guard, piece.term), note_tensors, rules);
    }
  }
  return tp_table_get_at(&rules->tensors_of_before, tensor);
}

/* Whether a value may be infinite for another reason than those that TP_LAW_FINITE rules out. */
static tp_walk_step stop_at_infinity(void *user, const tp_expr *expr) {
  if (!(expr->flags & TP_HAS_NON_FINITE) || !tp_is_float(expr->type)) return TP_WALK_PAST;
  if (tp_is_true(tp_surely_finite(user, expr))) return TP_WALK_PAST;
  if (tp_is_op(expr, TP_OP_EXP) || tp_is_op(expr, TP_OP_EXP2)) return TP_WALK_PAST;
  const bool holds_it =
      tp_is_constant(expr) || (expr->kind == TP_EXPR_READ && expr->tensor->holds_non_finite);
  return holds_it ? TP_WALK_STOP : TP_WALK_INTO;
}

/* The statement, without its guard. NULL unless the proposal is well formed. A tensor of `before`
 * is never replaced by one that it only refines. */
static tp_lemma *state(tp_rules *rules, const tp_tensor *before, const tp_tensor *after,
                       const tp_expr *const *map) {
  tp_core *core = rules->core;
  if (!tp_can_cut(before) || !tp_can_cut(after) || before->type != after->type ||
      !is_of_before(rules, before) || (after != before && is_of_before(rules, after)))
    return NULL;
  const tp_exprs index = {(const tp_expr **)tp_dimensions_of(after), after->rank, after->rank};
  if (after == before) map = index.items;
  for (size_t i = 0; i < before->rank; i++)
    if (!tp_is_index_in(map[i], &index) || !tp_is_on_indices(core, map[i]) ||
        !tp_is_on_indices(core, before->shape[i]))
      return NULL;
  for (size_t i = 0; i < after->rank; i++)
    if (!tp_is_on_indices(core, after->shape[i])) return NULL;
  tp_lemma *lemma = TP_NEW(core->arena, tp_lemma);
  lemma->statement = (tp_correspondence){
      before, after, index.items, TP_COPY_ARRAY(core->arena, const tp_expr *, map, before->rank),
      tp_in_bounds(core, before->rank, map, before->shape)};
  const tp_expr *in_bounds = tp_in_bounds(core, after->rank, index.items, after->shape);
  if (tp_follows(rules, in_bounds, lemma->statement.guard, "in-bounds"))
    lemma->statement.guard = tp_bool(core, true);
  return lemma;
}

/* A goal that differs from a proved one only in the names of its variables holds too. */
static bool demand_once(tp_step *step, const tp_correspondence *wanted, tp_goal goal) {
  const size_t rank = wanted->after->rank;
  const void *key[] = {tp_alpha_class(step->core, goal.facts, wanted->index, rank),
                       tp_alpha_class(step->core, goal.before, wanted->index, rank),
                       tp_alpha_class(step->core, goal.after, wanted->index, rank)};
  if (key[1] == key[2]) return true;
  tp_table_entry *entry = tp_table_entry_for(&step->rules->lemma_proofs, key, sizeof key);
  if (entry->value == entry) return false; /* It has failed before. */
  if (entry->value) {
    tp_use(step, entry->value);
    return true;
  }
  if (!tp_demand(step, goal.facts, goal.before, goal.after)) {
    entry->value = entry;
    return false;
  }
  const tp_derivation *used = &step->draft.derivation;
  const tp_theorem *proof = used->premises.items[used->premises.count - 1];
  if (proof->contexts.count == 0) entry->value = proof;
  return true;
}

/* Lemma. A tensor of `after` refines one of `before` under a map if its expanded element does, at
 * each index that the map keeps in bounds. The input that will stand for both may be poison or
 * infinite unless the tensor of `before` is shown not to be. It cannot be uninitialised. */
const tp_lemma *tp_rule_lemma(tp_expansion *x, const tp_tensor *before, const tp_tensor *after,
                              const tp_expr *const *map) {
  tp_step step = tp_begin(x->rules, TP_RULE_LEMMA);
  tp_core *core = step.core;
  tp_lemma *lemma = state(x->rules, before, after, map);
  if (!lemma) return NULL;
  const tp_correspondence *wanted = &lemma->statement;

  const tp_expr *const *own_index = tp_dimensions_of(before);
  const tp_expr *own = tp_expand_in(&step, x, tp_element_of(core, before, own_index));
  lemma->may_be_poison =
      !tp_shows(&step, tp_in_bounds(core, before->rank, own_index, before->shape),
                tp_surely_defined(x->rules, own), "defined");
  if (lemma->may_be_poison && tp_may_be_uninitialised(core, own)) return NULL;
  lemma->may_be_infinite = tp_walk(core, own, stop_at_infinity, x->rules);

  const tp_expr *in_bounds = tp_in_bounds(core, after->rank, wanted->index, after->shape);
  const tp_expr *facts = tp_with_aliases(x->rules, tp_and(core, in_bounds, wanted->guard));
  const tp_expr *old =
      tp_with_aliases(x->rules, tp_substitute(core, own, own_index, wanted->map, before->rank));
  const tp_expr *new = tp_expand_in(&step, x, tp_element_of(core, after, wanted->index));
  const tp_goal goal = {facts, tp_simplify_given(&step, facts, old),
                        tp_simplify_given(&step, facts, new)};
  if (own->flags & TP_HAS_REDUCE) step.draft.recent_laws = 0;
  if (!demand_once(&step, wanted, goal)) return NULL;
  tp_leave_context(&step, x);
  step.draft.derivation.loc = after->loc;
  lemma->theorem = step.draft.contexts.count ? NULL : tp_conclude_step(&step, (tp_goal){0});
  return lemma->theorem ? lemma : NULL;
}

const tp_lemma *tp_suppose_lemma(tp_rules *rules, const tp_tensor *before, const tp_tensor *after,
                                 const tp_expr *const *map) {
  tp_step step = tp_begin(rules, TP_RULE_LEMMA);
  tp_lemma *lemma = state(rules, before, after, map);
  step.draft.derivation.is_conditional = true;
  if (lemma) lemma->theorem = tp_conclude_step(&step, (tp_goal){0});
  return lemma;
}
