#include "eval/evaluator.h"

#include "base/random.h"
#include "base/stack.h"
#include "core/loop.h"
#include "eval/allowance.h"
#include "eval/forward.h"
#include "eval/memo.h"

#include <string.h>

/* A variable's value and when it was bound, or another node's value and when it was computed. That
 * value stands until one of the node's free variables is bound again. */
typedef struct tp_slot {
  tp_value value;
  uint64_t time;
} slot;

enum { DEADLINE_PERIOD = 1 << 16 };

static const tp_value UNKNOWN = {.state = TP_VALUE_UNKNOWN};
static const tp_value UNDEFINED = {.state = TP_VALUE_UNDEFINED};

static tp_value evaluate(tp_evaluator *ev, const tp_expr *expr);

static tp_value integer(int64_t value) {
  return (tp_value){.number.integer = value};
}

static void cover_new_expressions(tp_evaluator *ev) {
  if (ev->core->expr_count <= ev->slot_count) return;
  const size_t count = ev->core->expr_count + ev->core->expr_count / 2;
  slot *slots = TP_NEW_ARRAY(ev->arena, slot, count);
  if (ev->slot_count) memcpy(slots, ev->slots, ev->slot_count * sizeof *slots);
  ev->slots = slots;
  ev->slot_count = count;
}

void tp_evaluator_restart(tp_evaluator *ev, int64_t steps) {
  tp_arena *arena = ev->arena = ev->arena ? ev->arena : ev->core->arena;
  if (!ev->memo) {
    ev->memo = TP_NEW(arena, tp_memo);
    *ev->memo =
        (tp_memo){.arena = arena, .change_conditions.arena = arena, .loop_runs.arena = arena};
  }
  ev->memo->epoch = ev->epoch = ++ev->clock;
  ev->memo->stored = 0;
  ev->stack.count = 0;
  ev->steps_left = steps;
}

/* Each trip costs at least one step, so a loop that cannot finish need not start. */
static void expect_trips(tp_evaluator *ev, int64_t trips) {
  if (trips > ev->steps_left) ev->steps_left = -1;
}

static void bind(tp_evaluator *ev, const tp_expr *variable, int64_t value) {
  slot *bound = &ev->slots[variable->id];
  if (bound->value.number.integer == value) return;
  bound->value.number.integer = value;
  bound->time = ++ev->clock;
}

static int64_t bound_value(const tp_evaluator *ev, const tp_expr *variable) {
  return ev->slots[variable->id].value.number.integer;
}

/* Index arithmetic passes on only the state of a value, so whether it is poison is kept aside. */
static inline tp_value_state state_of_index(tp_evaluator *ev, const tp_value *value) {
  if (value->state) ev->is_index_poison = value->number.integer;
  return value->state;
}

static tp_value without_index(const tp_evaluator *ev, tp_value_state state) {
  return (tp_value){.state = (uint8_t)state,
                    .number.integer = state == TP_VALUE_UNDEFINED && ev->is_index_poison};
}

static tp_value_state evaluate_sum(tp_evaluator *ev, const tp_expr *sum, int64_t *out_total);

/* Indices are most of the work, and the simple ones cost less to compute than to look up. */
static inline tp_value_state evaluate_index(tp_evaluator *ev, const tp_expr *expr,
                                            int64_t *out_index) {
  if (expr->kind == TP_EXPR_VARIABLE) {
    *out_index = bound_value(ev, expr);
    return TP_VALUE_KNOWN;
  }
  if (expr->kind == TP_EXPR_SUM) return evaluate_sum(ev, expr, out_index);
  const tp_value value = evaluate(ev, expr);
  *out_index = value.number.integer;
  return state_of_index(ev, &value);
}

static tp_value_state evaluate_sum(tp_evaluator *ev, const tp_expr *sum, int64_t *out_total) {
  int64_t total = sum->number.integer, term = 0;
  for (size_t i = 0; i < sum->arg_count; i++) {
    const tp_value_state state = evaluate_index(ev, sum->args[i], &term);
    if (state) return state;
    total = (int64_t)((uint64_t)total + (uint64_t)term * (uint64_t)sum->coefficients[i]);
  }
  *out_total = total;
  return TP_VALUE_KNOWN;
}

/* Sums and products of indices are evaluated modulo 2^64. The ops that compare or divide need the
 * unbounded numbers, which are found on 128 bits where their bounds do not rule out a wrap. */
__extension__ typedef __int128 wide;

static bool may_pass_64_bits(const tp_expr *index) {
  const bool is_unbounded = index->low == INT64_MIN || index->high == INT64_MAX;
  return is_unbounded && index->arg_count && index->kind != TP_EXPR_READ;
}

static bool is_unbounded_op(const tp_expr *expr) {
  if (expr->kind != TP_EXPR_OP || expr->args[0]->type != TP_INDEX) return false;
  return expr->op <= TP_OP_LE || expr->op == TP_OP_FLOORDIV || expr->op == TP_OP_FLOORMOD;
}

bool tp_needs_wide_operands(const tp_expr *expr) {
  return is_unbounded_op(expr) && expr->op != TP_OP_MUL &&
         (may_pass_64_bits(expr->args[0]) || may_pass_64_bits(expr->args[expr->arg_count - 1]));
}

static bool apply_wide(tp_op op, wide a, wide b, wide *out) {
  const bool rounds_down =
      (op == TP_OP_FLOORDIV || op == TP_OP_FLOORMOD) && b && a % b && (a < 0) != (b < 0);
  switch (op) {
  case TP_OP_MUL: return !__builtin_mul_overflow(a, b, out) && *out / 2 > -((wide)1 << 125);
  case TP_OP_MAX: *out = a > b ? a : b; return true;
  case TP_OP_MIN: *out = a < b ? a : b; return true;
  case TP_OP_EQ: *out = -(a == b); return true;
  case TP_OP_LE: *out = -(a <= b); return true;
  case TP_OP_FLOORDIV: *out = b ? a / b - rounds_down : 0; return true;
  case TP_OP_FLOORMOD: *out = b ? a % b + (rounds_down ? b : 0) : a; return true;
  default: return false;
  }
}

static tp_value_state evaluate_wide(tp_evaluator *ev, const tp_expr *expr, wide *out);

static tp_value_state evaluate_wide_op(tp_evaluator *ev, const tp_expr *expr, wide *out) {
  wide a = 0, b = 0;
  tp_value_state state = evaluate_wide(ev, expr->args[0], &a);
  if (!state) state = evaluate_wide(ev, expr->args[expr->arg_count - 1], &b);
  return state || apply_wide(expr->op, a, b, out) ? state : TP_VALUE_UNKNOWN;
}

static tp_value_state evaluate_wide(tp_evaluator *ev, const tp_expr *expr, wide *out) {
  if (--ev->steps_left < 0) return TP_VALUE_UNKNOWN;
  tp_check_stack(ev->core->ctx);
  if (may_pass_64_bits(expr) && is_unbounded_op(expr)) return evaluate_wide_op(ev, expr, out);
  if (may_pass_64_bits(expr) && expr->kind == TP_EXPR_SUM) {
    *out = expr->number.integer;
    for (size_t i = 0; i < expr->arg_count; i++) {
      wide term = 0;
      const tp_value_state state = evaluate_wide(ev, expr->args[i], &term);
      if (state) return state;
      if (!apply_wide(TP_OP_MUL, term, expr->coefficients[i], &term) ||
          __builtin_add_overflow(*out, term, out) || *out / 2 < -((wide)1 << 125))
        return TP_VALUE_UNKNOWN;
    }
    return TP_VALUE_KNOWN;
  }
  const bool chooses = expr->kind == TP_EXPR_SELECT;
  const tp_value value = evaluate(ev, chooses ? expr->args[0] : expr);
  if (chooses && !value.state)
    return evaluate_wide(ev, expr->args[value.number.integer ? 1 : 2], out);
  *out = value.number.integer;
  return state_of_index(ev, &value);
}

static bool are_known(const tp_value *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (values[i].state) return false;
  return true;
}

static tp_value evaluate_op(tp_evaluator *ev, const tp_expr *expr) {
  if (tp_needs_wide_operands(expr)) {
    wide result = 0;
    const tp_value_state state = evaluate_wide_op(ev, expr, &result);
    if (state) return without_index(ev, state);
    return result == (int64_t)result ? integer((int64_t)result) : UNKNOWN;
  }
  tp_value operands[TP_MAX_OPERANDS];
  const tp_dtype from = expr->args[0]->type;
  operands[0] = evaluate(ev, expr->args[0]);
  const bool doubts = ev->arithmetic.doubts_absorption;
  if (!operands[0].state && tp_op_absorbs(expr->op, from, operands[0].number) &&
      !(expr->args[1]->flags & TP_MAY_BE_POISON) && (!doubts || tp_is_pure(expr->args[0])))
    return operands[0];
  for (size_t i = 1; i < expr->arg_count; i++) operands[i] = evaluate(ev, expr->args[i]);
  for (size_t i = 0; doubts && expr->arg_count == 2 && i < 2; i++)
    if (operands[i].state && !operands[!i].state && !tp_is_pure(expr->args[!i]) &&
        tp_op_absorbs(expr->op, from, operands[!i].number))
      return UNKNOWN;
  if (ev->latitude && are_known(operands, expr->arg_count))
    return tp_allow_op(ev->latitude, expr->op, expr->type, from, operands);
  return tp_value_apply(&ev->arithmetic, expr->op, expr->type, from, operands);
}

static tp_value fold_step(const tp_evaluator *ev, const tp_expr *reduction,
                          const tp_value *operands) {
  const tp_dtype type = reduction->type;
  if (ev->latitude && tp_is_float(type) && are_known(operands, 2))
    return tp_allow_fold(ev->latitude, reduction->op, type, operands);
  return tp_value_apply(&ev->arithmetic, reduction->op, type, type, operands);
}

static tp_value fold(tp_evaluator *ev, const tp_expr *reduction, tp_value start) {
  const tp_expr *variable = reduction->args[0];
  const tp_value extent = evaluate(ev, reduction->args[1]);
  if (extent.state) return extent;
  const int64_t outer_value = bound_value(ev, variable);
  tp_value operands[2] = {start};
  expect_trips(ev, extent.number.integer);
  for (int64_t at = 0; at < extent.number.integer; at++) {
    if (--ev->steps_left < 0) return UNKNOWN;
    if (at % DEADLINE_PERIOD == DEADLINE_PERIOD - 1) tp_check_deadline(ev->core);
    bind(ev, variable, at);
    operands[1] = evaluate(ev, reduction->args[2]);
    operands[0] = fold_step(ev, reduction, operands);
  }
  bind(ev, variable, outer_value);
  return operands[0];
}

/* As a sequential loop would: from the initial value, through nested reductions in order. */
static tp_value fold_in_order(tp_evaluator *ev, const tp_expr *expr, tp_op op, tp_value start) {
  if (expr->kind != TP_EXPR_REDUCE || expr->op != op)
    return tp_value_apply(&ev->arithmetic, op, expr->type, expr->type,
                          (tp_value[]){start, evaluate(ev, expr)});
  const tp_expr *body = expr->args[2];
  if (body->kind != TP_EXPR_REDUCE) return fold(ev, expr, start);
  const tp_value extent = evaluate(ev, expr->args[1]);
  if (extent.state) return extent;
  expect_trips(ev, extent.number.integer);
  for (int64_t at = 0; at < extent.number.integer; at++) {
    if (--ev->steps_left < 0) return UNKNOWN;
    bind(ev, expr->args[0], at);
    start = fold_in_order(ev, body, op, start);
  }
  return start;
}

static tp_value read_input(tp_evaluator *ev, const tp_tensor *tensor, const int64_t *index) {
  const tp_input *input = tensor->kind == TP_TENSOR_ARGUMENT ? &ev->inputs[tensor->position] : NULL;
  int64_t position = 0;
  for (size_t i = 0; i < tensor->rank; i++) {
    const int64_t size = input ? input->shape[i] : tensor->shape[i]->number.integer;
    if (index[i] < 0 || index[i] >= size) return UNDEFINED;
    position = position * size + index[i];
  }
  if (!input) return tp_exactly(tp_load(tensor->type, tensor->elements, (size_t)position));
  if (ev->on_input_read) ev->on_input_read(ev->user, tensor->position, position);
  const tp_number number = tp_input_element(input, position);
  if (!ev->latitude || !tp_is_float(tensor->type)) return tp_exactly(number);
  return tp_allow_input(ev->latitude, number, tp_mix(tensor->position, (uint64_t)position));
}

static tp_value read_stored(const tp_stored *stored, const int64_t *index) {
  int64_t position = 0;
  for (size_t i = 0; i < stored->rank; i++) {
    if (index[i] < 0 || index[i] >= stored->shape[i]) return UNDEFINED;
    position = position * stored->shape[i] + index[i];
  }
  return tp_stored_value(stored, (size_t)position);
}

/* The stack has no storage until something is pushed. */
static const int64_t *args_from(const tp_evaluator *ev, size_t base) {
  return base ? ev->stack.items + base : ev->stack.items;
}

/* Exchanges the values of the parameters with those on the stack from `base`. */
static void swap_params(tp_evaluator *ev, const tp_tensor *tensor, size_t base) {
  for (size_t i = 0; i < tp_param_count(tensor); i++) {
    int64_t *held = &ev->stack.items[base + i];
    const int64_t outer_value = bound_value(ev, tensor->params[i]);
    bind(ev, tensor->params[i], *held);
    *held = outer_value;
  }
}

static tp_memo_key key_of(const tp_tensor *tensor, const int64_t *args, size_t skipped) {
  tp_memo_key key = tp_memo_extend((tp_memo_key){0}, (int64_t)tensor->id);
  for (size_t i = 0; i < tp_param_count(tensor); i++)
    if (i != skipped) key = tp_memo_extend(key, args[i]);
  return key;
}

/* Whether computing an element again could cost much more than looking it up. */
static bool is_worth_remembering(const tp_expr *body) {
  if (body->kind == TP_EXPR_READ) return false;
  if (body->kind == TP_EXPR_SELECT && tp_is_pure(body->args[0]) &&
      body->args[1]->kind != TP_EXPR_SELECT && body->args[2]->kind != TP_EXPR_SELECT)
    return is_worth_remembering(body->args[1]) || is_worth_remembering(body->args[2]);
  return body->flags & (TP_HAS_REDUCE | TP_HAS_COMPUTED_READ | TP_HAS_CARRIED_READ | TP_HAS_EXP);
}

static tp_value read_computed(tp_evaluator *ev, const tp_tensor *tensor, size_t base) {
  const bool is_remembered = is_worth_remembering(tensor->body);
  tp_memo_key key = {0};
  if (is_remembered) {
    key = key_of(tensor, args_from(ev, base), SIZE_MAX);
    const tp_memo_entry *known = tp_memo_find(ev->memo, key);
    if (known) return known->value;
  }
  swap_params(ev, tensor, base);
  const tp_value value = evaluate(ev, tensor->body);
  swap_params(ev, tensor, base);
  if (is_remembered) tp_memo_store(ev->memo, key, 0, value);
  return value;
}

static const tp_expr *change_condition(tp_evaluator *ev, const tp_tensor *carried) {
  tp_table_entry *entry = tp_table_entry_at(&ev->memo->change_conditions, carried);
  if (!entry->value) {
    entry->value = tp_loop_may_change(ev->core, carried);
    cover_new_expressions(ev);
  }
  return entry->value;
}

/* Steps one element forward from its latest known iteration, so that recursion stays shallow. */
static tp_value read_carried(tp_evaluator *ev, const tp_tensor *carried, size_t base) {
  const size_t counter_at = carried->capture_count - 1;
  const int64_t wanted = ev->stack.items[base + counter_at];
  const tp_memo_key element = key_of(carried, args_from(ev, base), counter_at);
  const tp_memo_entry *known = tp_memo_find(ev->memo, tp_memo_extend(element, wanted));
  if (known) return known->value;

  const tp_expr *counter = carried->params[counter_at], *may_change = change_condition(ev, carried);
  known = tp_memo_find(ev->memo, element);
  const bool resumes = known && known->iterations <= wanted;
  int64_t done = resumes ? known->iterations : 0;
  swap_params(ev, carried, base);
  tp_value value = resumes ? known->value : evaluate(ev, carried->initial);
  expect_trips(ev, wanted - done);
  for (; done < wanted && ev->steps_left >= 0; done++, ev->steps_left--) {
    if (done % DEADLINE_PERIOD == DEADLINE_PERIOD - 1) tp_check_deadline(ev->core);
    bind(ev, counter, done);
    const tp_value changes = evaluate(ev, may_change);
    if (!changes.state && !changes.number.integer) continue;
    value.traits |= TP_TRAIT_ACCUMULATOR;
    tp_memo_store(ev->memo, tp_memo_extend(element, done), 0, value);
    value = evaluate(ev, carried->body);
  }
  swap_params(ev, carried, base);
  if (ev->steps_left < 0) return UNKNOWN;
  tp_memo_store(ev->memo, element, wanted, value);
  tp_memo_store(ev->memo, tp_memo_extend(element, wanted), 0, value);
  return value;
}

/* Takes the arguments, from `base` up, off the stack. */
static tp_value read_tensor(tp_evaluator *ev, const tp_tensor *tensor, size_t base) {
  const tp_stored *stored = tp_stored_tensor(ev, tensor);
  tp_value value;
  if (stored && (!tensor->loop || ev->stack.items[base] == stored->trips))
    value = read_stored(stored, args_from(ev, base + tensor->capture_count));
  else if (tensor->kind == TP_TENSOR_COMPUTED)
    value = read_computed(ev, tensor, base);
  else if (tensor->kind != TP_TENSOR_CARRIED)
    value = read_input(ev, tensor, args_from(ev, base));
  else if (!ev->runs_forwards || !tp_read_forwards(ev, tensor, args_from(ev, base), &value))
    value = read_carried(ev, tensor, base);
  ev->stack.count = base;
  return value;
}

static inline void push(tp_evaluator *ev, int64_t value) {
  if (ev->stack.count < ev->stack.capacity)
    ev->stack.items[ev->stack.count++] = value;
  else
    TP_PUSH(ev->arena, ev->stack, value);
}

static tp_value evaluate_read(tp_evaluator *ev, const tp_expr *expr) {
  const size_t base = ev->stack.count;
  for (size_t i = 0; i < expr->arg_count; i++) {
    int64_t arg = 0;
    const tp_value_state state = evaluate_index(ev, expr->args[i], &arg);
    if (state) {
      ev->stack.count = base;
      return without_index(ev, state);
    }
    push(ev, arg);
  }
  return read_tensor(ev, expr->tensor, base);
}

static tp_value evaluate_select(tp_evaluator *ev, const tp_expr *expr) {
  const tp_value condition = evaluate(ev, expr->args[0]);
  if (condition.state) return condition;
  const bool holds = condition.number.integer;
  const tp_value taken = evaluate(ev, expr->args[holds ? 1 : 2]);
  if (!(condition.traits & TP_TRAIT_CLOSE) || !tp_is_float(expr->type)) return taken;
  const tp_value other = evaluate(ev, expr->args[holds ? 2 : 1]);
  return tp_allow_close_choice(expr->type, taken, &other);
}

static tp_value compute(tp_evaluator *ev, const tp_expr *expr) {
  switch (expr->kind) {
  case TP_EXPR_SIZE: return integer(ev->inputs[expr->tensor->position].shape[expr->number.integer]);
  case TP_EXPR_READ: return evaluate_read(ev, expr);
  case TP_EXPR_SUM: {
    int64_t total = 0;
    const tp_value_state state = evaluate_sum(ev, expr, &total);
    return state ? without_index(ev, state) : integer(total);
  }
  case TP_EXPR_REDUCE: return fold(ev, expr, tp_exactly(tp_op_identity(expr->op, expr->type)));
  case TP_EXPR_SELECT: return evaluate_select(ev, expr);
  case TP_EXPR_OP:
    for (size_t i = 0; ev->arithmetic.executes && expr->arg_count == 2 && i < 2; i++)
      if (expr->args[i]->kind == TP_EXPR_REDUCE && expr->args[i]->op == expr->op)
        return fold_in_order(ev, expr->args[i], expr->op, evaluate(ev, expr->args[!i]));
    return evaluate_op(ev, expr);
  default: return (tp_value){.state = TP_VALUE_UNDEFINED, .number = expr->number};
  }
}

static tp_value evaluate(tp_evaluator *ev, const tp_expr *expr) {
  if (expr->kind == TP_EXPR_CONSTANT) return tp_exactly(expr->number);
  const slot *cached = &ev->slots[expr->id];
  bool is_current = cached->time >= ev->epoch;
  for (size_t i = 0; is_current && i < expr->free_count; i++)
    is_current = ev->slots[expr->free[i]->id].time <= cached->time;
  if (is_current || expr->kind == TP_EXPR_VARIABLE) return cached->value;

  if (--ev->steps_left < 0) return UNKNOWN;
  if (ev->steps_left % DEADLINE_PERIOD == 0) tp_check_deadline(ev->core);
  tp_check_stack(ev->core->ctx);
  const tp_value value = compute(ev, expr);
  ev->slots[expr->id] = (slot){value, ev->clock};
  return value;
}

tp_value tp_evaluate(tp_evaluator *ev, const tp_expr *expr) {
  cover_new_expressions(ev);
  const tp_value value = evaluate(ev, expr);
  return ev->steps_left < 0 ? UNKNOWN : value;
}

void tp_bind_variable(tp_evaluator *ev, const tp_expr *variable, int64_t value) {
  cover_new_expressions(ev);
  bind(ev, variable, value);
}

int64_t tp_bound_value(tp_evaluator *ev, const tp_expr *variable) {
  cover_new_expressions(ev);
  return bound_value(ev, variable);
}

bool tp_evaluate_shape(tp_evaluator *ev, const tp_tensor *tensor, int64_t *out_shape) {
  for (size_t i = 0; i < tensor->rank; i++) {
    const tp_value size = tp_evaluate(ev, tensor->shape[i]);
    if (size.state || size.number.integer < 0) return false;
    out_shape[i] = size.number.integer;
  }
  return true;
}

tp_value tp_evaluate_element(tp_evaluator *ev, const tp_tensor *tensor, const int64_t *index) {
  cover_new_expressions(ev);
  const size_t base = ev->stack.count;
  for (size_t i = 0; i < tensor->rank; i++) push(ev, index[i]);
  ev->steps_left--;
  const tp_value value = read_tensor(ev, tensor, base);
  return ev->steps_left < 0 ? UNKNOWN : value;
}
