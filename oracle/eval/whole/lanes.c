/* An expression becomes a list of instructions on registers. Its reductions are worked out first,
 * each into an array of its own. Both arms of a choice are evaluated, which is harmless because
 * every op is total. An expression that reads a loop is left to the scalar evaluator. */
#include "eval/whole/lanes.h"

#include "base/stack.h"
#include "core/sum.h"
#include "eval/schedule.h"

#include <string.h>

/* Lanes times instructions that take about as long as one step of the scalar evaluator. */
enum { LANES_PER_STEP = 12 };

typedef enum { UNIFORM, LINEAR, LOAD, GATHER, SUM, OP, SELECT } opcode;

/* `base` plus each variable of the box times its stride. */
typedef struct {
  int64_t base, strides[TP_MAX_BOX_RANK];
} linear;

typedef struct instruction {
  opcode code;
  const tp_expr *expr;
  const tp_register **operands;
  const tp_stored *source; /* Of LOAD and GATHER. */
  linear place;            /* Of LINEAR and LOAD. */
  int64_t offsets[TP_LANES];
  tp_register result;
} instruction;

/* The first `spread` variables of the box vary across lanes. The others are those of a fold. */
typedef struct {
  tp_whole *whole;
  tp_box box;
  size_t spread;
  tp_table compiled;
  TP_LIST(instruction *) instructions;
  int64_t at[TP_MAX_BOX_RANK]; /* The point of the next lane. */
  size_t lanes;
} program;

tp_box tp_box_join(const tp_box *outer, const tp_box *inner) {
  tp_box joined = *outer;
  for (size_t i = 0; i < inner->rank; i++)
    tp_box_add(&joined, inner->variables[i], inner->sizes[i]);
  return joined;
}

int64_t tp_box_count(const tp_box *box) {
  int64_t count;
  return tp_count_elements(box->sizes, box->rank, &count) ? count : INT64_MAX;
}

/* Compiling */

static size_t axis_of(const tp_box *box, const tp_expr *variable) {
  size_t axis = 0;
  while (axis < box->rank && box->variables[axis] != variable) axis++;
  return axis;
}

/* Small enough that no offset made from it overflows. */
static bool is_moderate(int64_t value) {
  return value > -INT32_MAX && value < INT32_MAX;
}

static bool linear_of(program *p, const tp_expr *index, linear *out) {
  *out = (linear){.base = tp_constant_term(index)};
  for (size_t i = 0; i < tp_term_count(index); i++) {
    const tp_term term = tp_term_at(index, i);
    if (!is_moderate(term.coefficient) || !is_moderate(out->base)) return false;
    if (term.atom->kind == TP_EXPR_VARIABLE) {
      out->strides[axis_of(&p->box, term.atom)] = term.coefficient;
      continue;
    }
    if (term.atom->free_count) return false;
    const tp_value value = tp_evaluate(&p->whole->evaluator, term.atom);
    if (value.state || !is_moderate(value.number.integer)) return false;
    out->base += term.coefficient * value.number.integer;
  }
  return is_moderate(out->base);
}

/* False unless every index is linear and stays in bounds. */
static bool place_of_read(program *p, const tp_expr *read, const tp_stored *source, linear *out) {
  *out = (linear){0};
  for (size_t d = 0; d < source->rank; d++) {
    linear index;
    if (!linear_of(p, read->args[read->tensor->capture_count + d], &index)) return false;
    double low = (double)index.base, high = low;
    for (size_t axis = 0; axis < p->box.rank; axis++)
      *(index.strides[axis] < 0 ? &low : &high) +=
          (double)index.strides[axis] * (double)(p->box.sizes[axis] - 1);
    if (low < 0 || high >= (double)source->shape[d]) return false;
    out->base = out->base * source->shape[d] + index.base;
    for (size_t axis = 0; axis < p->box.rank; axis++)
      out->strides[axis] = out->strides[axis] * source->shape[d] + index.strides[axis];
  }
  return true;
}

static const tp_filled *reduce(tp_whole *whole, const tp_expr *reduction, const tp_box *scope);

static bool load_reduction(program *p, instruction *made) {
  const tp_filled *filled = reduce(p->whole, made->expr, &p->box);
  if (!filled) return false;
  made->code = LOAD;
  made->source = &filled->stored;
  int64_t stride = 1;
  for (size_t i = filled->box.rank; i-- > 0; stride *= filled->box.sizes[i])
    made->place.strides[axis_of(&p->box, filled->box.variables[i])] = stride;
  return true;
}

static void make_uniform(const tp_value *value, tp_register *out) {
  out->has_marks = value->state;
  memset(out->marks, tp_mark_of(value), sizeof out->marks);
  for (size_t i = 0; i < TP_LANES && !value->state; i++) out->numbers[i] = value->number;
}

static const tp_register *compile(program *p, const tp_expr *expr);

static bool compile_operands(program *p, instruction *made, opcode code) {
  made->code = code;
  made->operands = TP_NEW_ARRAY(&p->whole->scratch, const tp_register *, made->expr->arg_count);
  for (size_t i = 0; i < made->expr->arg_count; i++)
    if (!(made->operands[i] = compile(p, made->expr->args[i]))) return false;
  return true;
}

static bool choose_code(program *p, instruction *made) {
  const tp_expr *expr = made->expr;
  if (!expr->free_count && !(expr->flags & (TP_HAS_REDUCE | TP_HAS_CARRIED_READ))) {
    const tp_value value = tp_evaluate(&p->whole->evaluator, expr);
    make_uniform(&value, &made->result);
    return true;
  }
  switch (expr->kind) {
  case TP_EXPR_REDUCE: return load_reduction(p, made);
  case TP_EXPR_READ:
    made->code = LOAD;
    made->source = tp_stored_tensor(&p->whole->evaluator, expr->tensor);
    return made->source && (!expr->tensor->loop || tp_reads_last_value(expr)) &&
           (place_of_read(p, expr, made->source, &made->place) ||
            compile_operands(p, made, GATHER));
  case TP_EXPR_OP: return !tp_needs_wide_operands(expr) && compile_operands(p, made, OP);
  case TP_EXPR_SELECT: return compile_operands(p, made, SELECT);
  default:
    made->code = LINEAR;
    return linear_of(p, expr, &made->place) || compile_operands(p, made, SUM);
  }
}

/* NULL if the scalar evaluator must take over. */
static const tp_register *compile(program *p, const tp_expr *expr) {
  tp_check_stack(p->whole->scratch.ctx);
  tp_table_entry *entry = tp_table_entry_at(&p->compiled, expr);
  if (entry->value) return entry->value;
  instruction *made = TP_NEW(&p->whole->scratch, instruction);
  made->expr = expr;
  if (!choose_code(p, made)) return NULL;
  if (made->code != UNIFORM) TP_PUSH(&p->whole->scratch, p->instructions, made);
  return entry->value = &made->result;
}

/* Running */

/* Takes the next points. From one to the next, an offset moves by an amount that depends only on
 * which variable steps up. */
static void take_points(program *p, size_t lanes) {
  uint8_t stepped[TP_LANES];
  int64_t first[TP_MAX_BOX_RANK];
  memcpy(first, p->at, p->spread * sizeof *first);
  for (size_t lane = 0; lane < lanes;) {
    size_t axis = p->spread ? p->spread - 1 : 0;
    size_t run = p->spread ? (size_t)(p->box.sizes[axis] - p->at[axis]) : 1;
    if (run > lanes - lane) run = lanes - lane;
    memset(stepped + lane, (int)axis, run);
    lane += run;
    if (p->spread) p->at[axis] += (int64_t)run;
    while (axis > 0 && p->at[axis] == p->box.sizes[axis]) p->at[axis--] = 0, p->at[axis]++;
    stepped[lane - 1] = (uint8_t)axis;
  }
  p->lanes = lanes;
  for (size_t i = 0; i < p->instructions.count; i++) {
    instruction *own = p->instructions.items[i];
    if (own->code != LINEAR && own->code != LOAD) continue;
    int64_t moves[TP_MAX_BOX_RANK], offset = own->place.base, rewound = 0;
    moves[0] = 0;
    for (size_t axis = p->spread; axis-- > 0;) {
      offset += first[axis] * own->place.strides[axis];
      moves[axis] = own->place.strides[axis] - rewound;
      rewound += (p->box.sizes[axis] - 1) * own->place.strides[axis];
    }
    for (size_t lane = 0; lane < lanes; offset += moves[stepped[lane++]])
      own->offsets[lane] = offset;
  }
}

static void spread_marks(const tp_register *from, size_t lanes, uint8_t *marks) {
  for (size_t lane = 0; from->has_marks && lane < lanes; lane++)
    if (from->marks[lane] > marks[lane]) marks[lane] = from->marks[lane];
}

static void gather(instruction *own, size_t lanes) {
  uint8_t marks[TP_LANES] = {0}, any = 0;
  memset(own->offsets, 0, lanes * sizeof *own->offsets);
  for (size_t d = 0; d < own->source->rank; d++) {
    const tp_register *indices = own->operands[own->expr->tensor->capture_count + d];
    const int64_t size = own->source->shape[d];
    for (size_t lane = 0; lane < lanes; lane++) {
      const int64_t index = indices->numbers[lane].integer;
      const bool is_outside = (uint64_t)index >= (uint64_t)size;
      own->offsets[lane] = own->offsets[lane] * size + (is_outside ? 0 : index);
      marks[lane] |= is_outside && !marks[lane];
    }
    spread_marks(indices, lanes, marks);
  }
  own->result.has_marks = false;
  if (own->source->count) tp_load_lanes(own->source, own->offsets, 0, lanes, &own->result);
  for (size_t lane = 0; lane < lanes; lane++) any |= marks[lane];
  if (!any) return;
  spread_marks(&own->result, lanes, marks);
  memcpy(own->result.marks, marks, lanes);
  own->result.has_marks = true;
}

static void add_terms(instruction *own, size_t lanes) {
  tp_register *out = &own->result;
  for (size_t lane = 0; lane < lanes; lane++) out->numbers[lane] = own->expr->number;
  memset(out->marks, 0, lanes);
  out->has_marks = false;
  for (size_t i = 0; i < own->expr->arg_count; i++) {
    const uint64_t factor = (uint64_t)own->expr->coefficients[i];
    for (size_t lane = 0; lane < lanes; lane++)
      out->numbers[lane].integer =
          (int64_t)((uint64_t)out->numbers[lane].integer +
                    factor * (uint64_t)own->operands[i]->numbers[lane].integer);
    spread_marks(own->operands[i], lanes, out->marks);
    out->has_marks |= own->operands[i]->has_marks;
  }
}

static void execute(const program *p, instruction *own) {
  const tp_expr *expr = own->expr;
  int64_t shift = 0;
  for (size_t axis = p->spread; axis < p->box.rank; axis++)
    shift += p->at[axis] * own->place.strides[axis];
  switch (own->code) {
  case LINEAR:
    for (size_t lane = 0; lane < p->lanes; lane++)
      own->result.numbers[lane].integer = own->offsets[lane] + shift;
    break;
  case LOAD: tp_load_lanes(own->source, own->offsets, shift, p->lanes, &own->result); break;
  case GATHER: gather(own, p->lanes); break;
  case SUM: add_terms(own, p->lanes); break;
  case SELECT: tp_select_lanes(own->operands, p->lanes, &own->result); break;
  default:
    if (expr->op != TP_OP_BITCAST) {
      tp_apply_to_lanes(expr->op, tp_whole_format(p->whole, expr->type),
                        tp_whole_format(p->whole, expr->args[0]->type), own->operands, p->lanes,
                        &own->result);
    } else {
      tp_apply_to_lanes(expr->op, expr->type, expr->args[0]->type, own->operands, p->lanes,
                        &own->result);
    }
    if (p->whole->on_op)
      p->whole->on_op(p->whole->user, expr, own->operands, p->lanes, &own->result);
  }
}

static bool run(const program *p) {
  for (size_t i = 0; i < p->instructions.count; i++) execute(p, p->instructions.items[i]);
  return tp_whole_spend(p->whole,
                        (int64_t)((p->instructions.count + 1) * (1 + p->lanes / LANES_PER_STEP)));
}

static size_t lanes_from(size_t first, size_t count) {
  return count - first < TP_LANES ? count - first : TP_LANES;
}

static bool fill_point_by_point(tp_whole *whole, const tp_expr *expr, const tp_box *box,
                                tp_arena *arena, tp_stored *out) {
  int64_t at[TP_MAX_BOX_RANK] = {0};
  tp_register one;
  for (size_t i = 0; i < out->count; i++, tp_next_index(at, box->sizes, box->rank)) {
    for (size_t axis = 0; axis < box->rank; axis++)
      tp_bind_variable(&whole->evaluator, box->variables[axis], at[axis]);
    const tp_value value = tp_evaluate(&whole->evaluator, expr);
    if (--whole->evaluator.steps_left < 0) return false;
    one.numbers[0] = value.state ? (tp_number){0} : value.number;
    one.marks[0] = tp_mark_of(&value);
    one.has_marks = value.state;
    tp_store_lanes(&one, 1, arena, out, i);
  }
  return true;
}

bool tp_fill(tp_whole *whole, const tp_expr *expr, const tp_box *box, tp_arena *arena,
             tp_stored *out) {
  out->elements = tp_alloc(arena, out->count, tp_dtype_size(out->storage));
  if (!out->count) return true;
  program p = {.whole = whole, .box = *box, .spread = box->rank, .compiled.arena = &whole->scratch};
  const tp_register *result = compile(&p, expr);
  if (!result) return fill_point_by_point(whole, expr, box, arena, out);
  for (size_t first = 0; first < out->count; first += p.lanes) {
    take_points(&p, lanes_from(first, out->count));
    if (!run(&p)) return false;
    tp_store_lanes(result, p.lanes, arena, out, first);
  }
  return true;
}

/* Reductions */

/* The format of the running total. */
static tp_dtype total_format(const tp_whole *whole, const tp_expr *reduction, const tp_expr *term) {
  tp_dtype format = tp_whole_format(whole, reduction->type);
  if (!tp_is_float(format) || reduction->op != TP_OP_ADD) return format;
  if (format == TP_F32 && tp_is_op(term, TP_OP_MUL) && whole->style.summation == TP_SUM_PRECISELY)
    return TP_F64;
  return tp_at_least(format, whole->style.least_sum_format);
}

static bool fold(tp_whole *whole, const tp_expr *reduction, const tp_expr *term,
                 const tp_box *folded, tp_filled *out) {
  const tp_dtype format = total_format(whole, reduction, term);
  const tp_box *kept = &out->box;
  program p = {.whole = whole,
               .box = tp_box_join(kept, folded),
               .spread = kept->rank,
               .compiled.arena = &whole->scratch};
  const tp_register *value = compile(&p, term);
  if (!value) return false;
  const bool is_reversed = whole->style.summation == TP_SUM_BACKWARDS;
  const tp_value identity = tp_exactly(tp_op_identity(reduction->op, reduction->type));
  tp_register *total = TP_NEW(&whole->scratch, tp_register);
  const tp_register *const operands[] = {total, value};
  for (size_t first = 0; first < out->stored.count; first += p.lanes) {
    int64_t at[TP_MAX_BOX_RANK] = {0};
    take_points(&p, lanes_from(first, out->stored.count));
    make_uniform(&identity, total);
    do {
      for (size_t i = 0; i < folded->rank; i++)
        p.at[p.spread + i] = is_reversed ? folded->sizes[i] - 1 - at[i] : at[i];
      if (!run(&p)) return false;
      tp_apply_to_lanes(reduction->op, format, format, operands, p.lanes, total);
      if (whole->on_op) whole->on_op(whole->user, reduction, operands, p.lanes, total);
    } while (tp_next_index(at, folded->sizes, folded->rank));
    tp_apply_to_lanes(TP_OP_CAST, tp_whole_format(whole, reduction->type), format, operands,
                      p.lanes, total);
    tp_store_lanes(total, p.lanes, &whole->scratch, &out->stored, first);
  }
  return true;
}

/* NULL if its extents vary or are empty, or it is too large. */
static const tp_filled *reduce(tp_whole *whole, const tp_expr *reduction, const tp_box *scope) {
  tp_box kept = {0}, folded = {0};
  for (size_t axis = 0; axis < scope->rank; axis++)
    if (tp_uses(reduction, scope->variables[axis]))
      tp_box_add(&kept, scope->variables[axis], scope->sizes[axis]);
  const tp_expr *term = reduction;
  for (; term->kind == TP_EXPR_REDUCE && term->op == reduction->op; term = term->args[2]) {
    if (term->args[1]->free_count || kept.rank + folded.rank == TP_MAX_BOX_RANK) return NULL;
    const tp_value extent = tp_evaluate(&whole->evaluator, term->args[1]);
    if (extent.state || extent.number.integer < 1 || !is_moderate(extent.number.integer))
      return NULL;
    tp_box_add(&folded, term->args[0], extent.number.integer);
  }
  if (tp_box_count(&kept) > TP_MAX_WHOLE_ELEMENTS) return NULL;
  if (reduction->op == TP_OP_ADD && tp_is_op(term, TP_OP_MUL)) {
    const tp_filled *product =
        tp_contract(whole, term, total_format(whole, reduction, term), &kept, &folded);
    if (product) return product;
  }
  tp_filled *out = TP_NEW(&whole->scratch, tp_filled);
  out->box = kept;
  out->stored.storage = tp_storage_for(tp_whole_format(whole, reduction->type));
  out->stored.count = (size_t)tp_box_count(&kept);
  out->stored.elements =
      tp_alloc(&whole->scratch, out->stored.count, tp_dtype_size(out->stored.storage));
  return fold(whole, reduction, term, &folded, out) ? out : NULL;
}
