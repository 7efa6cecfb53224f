#include "refute/sizes.h"

#include "core/rewrite.h"
#include "core/sum.h"
#include "eval/requirements.h"
#include "refute/vacuity.h"

enum { FEW_GROUPS = 6 };

static tp_walk_step note_scalar(void *found, const tp_expr *expr) {
  if (expr->kind == TP_EXPR_READ && !expr->arg_count && tp_dtype_bits(expr->type) >= 32)
    tp_table_entry_at(found, expr->tensor)->value = expr;
  return expr->flags & TP_HAS_ARGUMENT_READ && !tp_is_float(expr->type) ? TP_WALK_INTO
                                                                        : TP_WALK_PAST;
}

/* A dispatch gets its sizes as plain integers. */
static tp_table scalars_in_sizes(tp_core *core, const tp_function *function) {
  tp_table found = {.arena = core->arena};
  for (size_t i = 0; i < function->results.count; i++)
    for (size_t d = 0; d < function->results.items[i]->rank; d++)
      tp_walk(core, function->results.items[i]->shape[d], note_scalar, &found);
  for (size_t i = 0; i < function->requirements.count; i++)
    for (const tp_scope *scope = function->requirements.items[i].scope; scope; scope = scope->outer)
      if (scope->variable) tp_walk(core, scope->extent, note_scalar, &found);
  return found;
}

static tp_exprs find_members(tp_core *core, const tp_function *function) {
  const tp_table gives_size = scalars_in_sizes(core, function);
  tp_exprs members = {0};
  for (size_t i = 0; i < function->arguments.count; i++) {
    const tp_tensor *argument = function->arguments.items[i];
    if (argument->rank == 0 &&
        (argument->type == TP_INDEX ||
         (tp_is_integer(argument->type) && tp_table_get_at(&gives_size, argument))))
      TP_PUSH(core->arena, members, tp_read(core, argument, NULL));
    for (size_t dim = 0; dim < argument->rank; dim++)
      if (!tp_is_constant(argument->shape[dim]))
        TP_PUSH(core->arena, members, argument->shape[dim]);
  }
  return members;
}

static size_t place_among(const tp_exprs *members, const tp_expr *expr) {
  size_t at = 0;
  while (at < members->count && members->items[at] != expr) at++;
  return at;
}

static void join_if_equal(tp_sizes *sizes, const tp_expr *condition) {
  if (!tp_is_op(condition, TP_OP_EQ) || condition->args[0]->kind != TP_EXPR_SUM) return;
  const tp_expr *sum = condition->args[0];
  if (sum->arg_count != 2 || sum->number.integer != 0 || sum->coefficients[0] != 1 ||
      sum->coefficients[1] != -1)
    return;
  const size_t a = place_among(&sizes->members, sum->args[0]),
               b = place_among(&sizes->members, sum->args[1]);
  if (a == sizes->members.count || b == sizes->members.count) return;
  const size_t kept = sizes->groups[a], dropped = sizes->groups[b];
  for (size_t i = 0; i < sizes->members.count; i++)
    if (sizes->groups[i] == dropped) sizes->groups[i] = kept;
}

static void fix_given_sizes(tp_sizes *sizes) {
  const tp_tester *tester = sizes->tester;
  sizes->fixed = TP_NEW_ARRAY(tester->core->arena, int64_t, sizes->group_count);
  for (size_t group = 0; group < sizes->group_count; group++) sizes->fixed[group] = TP_DYNAMIC;
  for (size_t i = 0; i < sizes->members.count; i++) {
    const tp_expr *member = sizes->members.items[i];
    const int64_t *shape = tester->given[member->tensor->position].shape;
    if (member->kind != TP_EXPR_SIZE || !shape || shape[member->number.integer] == TP_DYNAMIC)
      continue;
    int64_t *fixed = &sizes->fixed[sizes->groups[i]];
    if (*fixed != TP_DYNAMIC && *fixed != shape[member->number.integer])
      tp_raise(tester->core->ctx, TP_INVALID_INPUT, tester->sides[TP_BEFORE]->loc,
               "the size given for %s disagrees with another that must be equal to it",
               member->tensor->name);
    *fixed = shape[member->number.integer];
  }
}

tp_sizes tp_find_sizes(tp_tester *tester) {
  tp_core *core = tester->core;
  const tp_function *before = tester->sides[TP_BEFORE];
  tp_sizes sizes = {.tester = tester, .members = find_members(core, before)};
  const size_t count = sizes.members.count;
  sizes.groups = TP_NEW_ARRAY(core->arena, size_t, count);
  for (size_t i = 0; i < count; i++) sizes.groups[i] = i;
  for (size_t i = 0; i < before->requirements.count; i++) {
    if (before->requirements.items[i].scope) continue;
    tp_exprs conjuncts = {0};
    tp_collect_operands(core, before->requirements.items[i].condition, TP_OP_AND, &conjuncts);
    for (size_t k = 0; k < conjuncts.count; k++) join_if_equal(&sizes, conjuncts.items[k]);
  }
  size_t *numbers = TP_NEW_ARRAY(core->arena, size_t, count);
  for (size_t i = 0; i < count; i++) {
    if (!numbers[sizes.groups[i]]) numbers[sizes.groups[i]] = ++sizes.group_count;
    sizes.groups[i] = numbers[sizes.groups[i]] - 1;
  }
  fix_given_sizes(&sizes);
  return sizes;
}

static int64_t value_in(const tp_input *inputs, const tp_expr *member) {
  const tp_input *input = &inputs[member->tensor->position];
  return member->kind == TP_EXPR_SIZE ? input->shape[member->number.integer]
                                      : tp_input_element(input, 0).integer;
}

void tp_sizes_of_inputs(const tp_sizes *sizes, const tp_input *inputs, int64_t *out_values) {
  for (size_t i = 0; i < sizes->members.count; i++)
    out_values[sizes->groups[i]] = value_in(inputs, sizes->members.items[i]);
}

tp_input *tp_inputs_of_sizes(const tp_sizes *sizes, const int64_t *values) {
  tp_arena *arena = sizes->tester->core->arena;
  const tp_function *before = sizes->tester->sides[TP_BEFORE];
  tp_input *inputs = TP_NEW_ARRAY(arena, tp_input, before->arguments.count);
  for (size_t i = 0; i < before->arguments.count; i++) {
    const tp_tensor *argument = before->arguments.items[i];
    inputs[i] = (tp_input){
        .type = argument->type, .rank = argument->rank, .limits = sizes->tester->given[i].limits};
    for (size_t dim = 0; dim < argument->rank; dim++)
      inputs[i].shape[dim] = argument->shape[dim]->number.integer;
  }
  for (size_t i = 0; i < sizes->members.count; i++) {
    const tp_expr *member = sizes->members.items[i];
    tp_input *input = &inputs[member->tensor->position];
    const size_t group = sizes->groups[i];
    const int64_t value = sizes->fixed[group] == TP_DYNAMIC ? values[group] : sizes->fixed[group];
    if (member->kind == TP_EXPR_SIZE)
      input->shape[member->number.integer] = value;
    else
      tp_input_choose(
          arena, input, 0,
          tp_op_compute(TP_OP_CAST, member->type, TP_I64, &(tp_number){.integer = value}));
  }
  int64_t count;
  for (size_t i = 0; i < before->arguments.count; i++)
    if (!tp_count_elements(inputs[i].shape, inputs[i].rank, &count) || count > TP_MAX_ELEMENTS)
      return NULL;
  return inputs;
}

static const tp_expr *leader(const tp_sizes *sizes, size_t group) {
  size_t at = 0;
  while (sizes->groups[at] != group) at++;
  return sizes->members.items[at];
}

bool tp_is_index_group(const tp_sizes *sizes, size_t group) {
  for (size_t i = 0; i < sizes->members.count; i++)
    if (sizes->groups[i] == group && sizes->members.items[i]->kind == TP_EXPR_SIZE) return false;
  return true;
}

static bool read_model(const tp_sizes *sizes, int64_t *out_values) {
  for (size_t group = 0; group < sizes->group_count; group++) {
    const tp_expr *member = leader(sizes, group);
    if (!tp_model_value(sizes->tester->prover, member, &out_values[group])) return false;
  }
  return true;
}

static const tp_expr *between(tp_core *core, const tp_expr *expr, int64_t low, int64_t high) {
  expr = tp_convert(core, TP_OP_CAST, TP_INDEX, expr);
  return tp_and(core, tp_le(core, tp_index(core, low), expr),
                tp_le(core, expr, tp_index(core, high)));
}

/* Adds `wish` to the formula if it leaves a model. */
static bool grant(tp_prover *prover, const tp_expr **formula, const tp_expr *wish) {
  const tp_expr *both = tp_and(prover->core, *formula, wish);
  if (tp_find_model(prover, both) != TP_SAT) return false;
  *formula = both;
  return true;
}

static tp_answer adjust_sizes(const tp_sizes *sizes, int64_t *values) {
  tp_prover *prover = sizes->tester->prover;
  tp_core *core = prover->core;
  const tp_expr *formula = tp_bool(core, true);
  const tp_answer answer = tp_find_model(prover, formula);
  if (answer != TP_SAT) return answer;
  for (size_t group = 0; group < sizes->group_count; group++) {
    const int64_t size = sizes->fixed[group];
    if (size != TP_DYNAMIC &&
        !grant(prover, &formula, between(core, leader(sizes, group), size, size)))
      tp_raise(core->ctx, TP_INVALID_INPUT, sizes->tester->violated_before->loc,
               "@%s is undefined at the sizes given", sizes->tester->sides[TP_BEFORE]->name);
  }
  /* A dispatch has many, and a query for each is dear. */
  const tp_expr *all_near = tp_bool(core, true);
  for (size_t group = 0; group < sizes->group_count; group++)
    all_near = tp_and(core, all_near,
                      between(core, leader(sizes, group), values[group], 2 * values[group] + 16));
  const bool is_settled = sizes->group_count > FEW_GROUPS && grant(prover, &formula, all_near);
  for (size_t group = 0; !is_settled && group < sizes->group_count; group++) {
    const int64_t wanted = values[group];
    const int64_t ranges[][2] = {
        {wanted, wanted}, {wanted, 2 * wanted + 16}, {1, 256}, {0, 1 << 16}};
    for (size_t i = 0; i < TP_COUNT(ranges); i++)
      if (grant(prover, &formula, between(core, leader(sizes, group), ranges[i][0], ranges[i][1])))
        break;
  }
  return tp_find_model(prover, formula) == TP_SAT && read_model(sizes, values) ? TP_SAT
                                                                               : TP_UNKNOWN;
}

typedef struct {
  tp_prover *prover;
  tp_input *inputs;
} scalar_choice;

/* Of the element that `read` names by constants; negative if there is none. */
static int64_t position_of(const tp_input *input, const tp_expr *read) {
  int64_t position = 0;
  for (size_t d = 0; d < read->arg_count; d++) {
    const tp_expr *index = read->args[d];
    if (!tp_is_constant(index) || index->low < 0 || index->low >= input->shape[d]) return -1;
    position = position * input->shape[d] + index->low;
  }
  return position;
}

static tp_walk_step choose_scalar(void *user, const tp_expr *expr) {
  const scalar_choice *choice = user;
  const bool is_integer_input = expr->kind == TP_EXPR_READ && !tp_is_float(expr->type) &&
                                expr->tensor->kind == TP_TENSOR_ARGUMENT;
  tp_input *input = is_integer_input ? &choice->inputs[expr->tensor->position] : NULL;
  const int64_t position = input ? position_of(input, expr) : -1;
  int64_t value;
  if (position >= 0 && tp_model_value(choice->prover, expr, &value))
    tp_input_choose(choice->prover->core->arena, input, position, (tp_number){.integer = value});
  return expr->flags & TP_HAS_INPUT_READ ? TP_WALK_INTO : TP_WALK_PAST;
}

/* Of these sizes, and with the integers that the solver's model gives to those in `formula`. */
static tp_input *inputs_of_model(const tp_sizes *sizes, const int64_t *values,
                                 const tp_expr *formula) {
  tp_prover *prover = sizes->tester->prover;
  tp_input *inputs = tp_inputs_of_sizes(sizes, values);
  if (inputs) tp_walk(prover->core, formula, choose_scalar, &(scalar_choice){prover, inputs});
  return inputs;
}

/* As far as a glance at each requirement tells, on inputs of zeros. */
static bool seem_valid(tp_tester *tester, const tp_input *inputs) {
  enum { STEPS = 2000 };
  const tp_function *before = tester->sides[TP_BEFORE];
  tp_evaluator *evaluator = &tester->second_opinion;
  evaluator->inputs = inputs;
  evaluator->latitude = NULL;
  evaluator->arithmetic.executes = true;
  for (size_t i = 0; i < before->requirements.count; i++) {
    const tp_requirement *requirement = &before->requirements.items[i];
    tp_evaluator_restart(evaluator, STEPS);
    if (!(requirement->condition->flags & TP_HAS_FLOAT) &&
        tp_check_requirement(evaluator, requirement) == TP_VIOLATED)
      return false;
  }
  return true;
}

/* For requirements that Z3 is not told of, such as those on sizes that went through i64 tensors.
 * Dimensions at one position are made equal, as a batch and a length are; or else all. */
static tp_input *aligned_inputs(const tp_sizes *sizes, int64_t *values) {
  int64_t *aligned = TP_NEW_ARRAY(sizes->tester->core->arena, int64_t, sizes->group_count);
  for (int keeps_positions = 1; keeps_positions >= 0; keeps_positions--) {
    for (size_t group = 0; group < sizes->group_count; group++) {
      size_t first = 0;
      while (keeps_positions &&
             leader(sizes, first)->number.integer != leader(sizes, group)->number.integer)
        first++;
      aligned[group] = sizes->fixed[first] == TP_DYNAMIC ? values[first] : sizes->fixed[first];
    }
    tp_input *inputs = tp_inputs_of_sizes(sizes, aligned);
    if (!inputs || !seem_valid(sizes->tester, inputs)) continue;
    memcpy(values, aligned, sizes->group_count * sizeof *values);
    return inputs;
  }
  return NULL;
}

tp_input *tp_adjusted_inputs(const tp_sizes *sizes, int64_t *values) {
  tp_tester *tester = sizes->tester;
  tp_prover *prover = tester->prover;
  const tp_requirement *violated = tester->violated_before;
  const tp_expr *scope = tp_scope_condition(tester->core, violated->scope);
  /* Expansion puts a constant for a size that the requirements fix. */
  const unsigned flags = tp_expand(prover, violated->condition)->flags |
                         tp_expand(prover, scope)->flags |
                         (prover->assumed.whole->flags & TP_HAS_SIZE);
  if (!(flags & (TP_HAS_SIZE | TP_HAS_ARGUMENT_READ | TP_HAS_CARRIED_READ)))
    tp_refuse_never_defined(sizes);
  if (!tp_is_on_indices(prover->core, violated->condition))
    return flags & TP_HAS_SIZE && sizes->group_count > 1 ? aligned_inputs(sizes, values) : NULL;
  const tp_answer answer = adjust_sizes(sizes, values);
  if (answer == TP_UNSAT) tp_refuse_never_defined(sizes);
  return answer == TP_SAT ? inputs_of_model(sizes, values, prover->assumed.whole) : NULL;
}

tp_input *tp_inputs_where(const tp_sizes *sizes, const tp_expr *formula) {
  tp_prover *prover = sizes->tester->prover;
  int64_t *values = TP_NEW_ARRAY(prover->core->arena, int64_t, sizes->group_count);
  return tp_smallest_sizes(sizes, formula, values) ? inputs_of_model(sizes, values, formula) : NULL;
}

bool tp_smallest_sizes(const tp_sizes *sizes, const tp_expr *formula, int64_t *out_values) {
  tp_prover *prover = sizes->tester->prover;
  tp_core *core = prover->core;
  if (tp_find_model(prover, formula) != TP_SAT) return false;
  /* Within a factor of four is enough: a counterexample is shrunk again after it is replayed. */
  for (size_t group = 0; group < sizes->group_count; group++)
    for (int64_t limit = 1; limit <= INT32_MAX; limit *= 4)
      if (grant(prover, &formula, between(core, leader(sizes, group), -limit, limit))) break;
  return tp_find_model(prover, formula) == TP_SAT && read_model(sizes, out_values);
}

bool tp_holds_at_sizes(tp_tester *tester, const tp_input *inputs,
                       const tp_requirement *requirement) {
  tp_prover *prover = tester->prover;
  tp_core *core = tester->core;
  const tp_expr *facts = tp_scope_condition(core, requirement->scope);
  if (!tp_is_on_indices(core, facts) || !tp_is_on_indices(core, requirement->condition))
    return false;
  const tp_exprs members = find_members(core, tester->sides[TP_BEFORE]);
  for (size_t i = 0; i < members.count; i++)
    facts =
        tp_and(core, facts,
               tp_eq(core, members.items[i],
                     tp_integer(core, members.items[i]->type, value_in(inputs, members.items[i]))));
  /* The assumptions come from these same requirements, so they are left out. */
  const tp_expr *failure = tp_and(core, facts, tp_not(core, requirement->condition));
  return tp_solver_search(prover->solver, failure, TP_FLOATS_OPAQUE) == TP_UNSAT;
}
