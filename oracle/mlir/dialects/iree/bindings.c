#include "mlir/dialects/iree/bindings.h"

#include "mlir/dialects/iree/iree.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/storage.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/wrapping.h"

#include <string.h>

/* A subspan of one type in one function. */
typedef struct {
  const tp_lowering *side;
  const tp_type *type;
  const tp_allocation *allocation;
  const tp_tensor *initial;
} subspan;

/* The memory at one offset of one binding, in the form in which `before` first declares it. */
typedef struct {
  int64_t binding;
  const tp_expr *offset;
  const char *name;
  const tp_type *type;
  const tp_tensor *contents;
  TP_LIST(subspan) subspans;
} slot;

typedef struct tp_dispatch_interface {
  TP_LIST(slot *) slots;
  tp_table constants;  /* To an expression, by ordinal. */
  tp_table wide;       /* To the index that two make up, by both ordinals. */
  bool has_workgroups; /* `before` is the work of one workgroup. */
} interface;

static interface *interface_of(tp_lowering *l, const tp_operation *op) {
  if (l->func->name != l->function->name)
    tp_op_unsupported(l->ctx, op, "it is not supported in a function that is called");
  interface **shared = &l->surroundings->dispatch;
  if (!*shared) {
    *shared = TP_NEW(l->arena, interface);
    (*shared)->constants.arena = (*shared)->wide.arena = l->arena;
  }
  return *shared;
}

static bool is_first_side(const tp_lowering *l) {
  return l->role == TP_ROLE_BEFORE || l->role == TP_ROLE_ALONE;
}

static int64_t integer_of(tp_lowering *l, const tp_operation *op, const char *name) {
  return tp_get_attr(l->ctx, op, name, TP_ATTR_INTEGER)->number.integer;
}

static const tp_expr *scalar_input(tp_lowering *l, const char *name, tp_dtype type) {
  return tp_read(l->core, tp_outside_input(l, name, name, tp_scalar_type(l->arena, type)), NULL);
}

/* Parsing: `keyword(value)... attr-dict : type`. The layout only describes the bindings. */

static void parse_interface_op(tp_parser *p, tp_operation *op) {
  while (tp_word_length(p)) {
    const char *name = tp_parse_word(p);
    if (tp_lists_word("layout flags type set", name)) {
      tp_skip_group(p);
      continue;
    }
    tp_expect(p, "(");
    if (strcmp(name, "offset") == 0)
      tp_parse_operand(p, op);
    else if (tp_lists_word(op->def->properties, name))
      tp_set_attr(p, op, name, tp_parse_attr(p));
    else
      tp_op_unsupported(p->ctx, op, "the property `%s` is not supported", name);
    tp_expect(p, ")");
  }
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_sized_result(p, op);
}

/* `%binding[%offset] : !stream.binding -> type{sizes}` */
static void parse_stream_subspan(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_parse_operand_list(p, op, "[]");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_type(p);
  tp_expect(p, "->");
  tp_parse_sized_result(p, op);
}

static void parse_grid_op(tp_parser *p, tp_operation *op) {
  tp_expect(p, "[");
  tp_set_integer(p, op, "dimension", tp_parse_integer(p));
  tp_expect(p, "]");
  if (tp_accept(p, "upper_bound")) tp_set_integer(p, op, "upper_bound", tp_parse_integer(p));
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
}

/* Push constants. IREE passes an index as two of 32 bits, and joins them again with
 * index_castui(extui(low) | extui(high) << 32). That index is then the input, and the two constants
 * are its halves, which keeps sizes out of the arithmetic of bits. */

static const tp_operation *made_by(const tp_operation *op, size_t operand, const char *name) {
  const tp_operation *producer =
      op && operand < op->operands.count ? op->operands.items[operand]->producer : NULL;
  return producer && strcmp(producer->name, name) == 0 ? producer : NULL;
}

static bool has_result_of(const tp_operation *op, tp_dtype type) {
  const tp_type *result = op && op->results.count == 1 ? op->results.items[0]->type : NULL;
  return result && result->kind == TP_TYPE_SCALAR && result->dtype == type;
}

static bool find_ordinal(const tp_operation *extension, int64_t *out_ordinal) {
  const tp_operation *load = made_by(extension, 0, "hal.interface.constant.load");
  const tp_attr *ordinal =
      has_result_of(load, TP_I32) ? tp_find_attr(&load->attrs, "ordinal") : NULL;
  if (ordinal) *out_ordinal = ordinal->number.integer;
  return ordinal;
}

static bool joins_constants(const tp_operation *cast, int64_t out_ordinals[2]) {
  if (strcmp(cast->name, "arith.index_castui") != 0 || !has_result_of(cast, TP_INDEX)) return false;
  const tp_operation *join = made_by(cast, 0, "arith.ori"), *shift = made_by(join, 1, "arith.shli");
  const tp_operation *amount = made_by(shift, 1, "arith.constant");
  const tp_attr *value =
      has_result_of(amount, TP_I64) ? tp_find_attr(&amount->attrs, "value") : NULL;
  const tp_attr *promises = shift ? tp_find_attr(&shift->attrs, "overflowFlags") : NULL;
  return value && value->kind == TP_ATTR_INTEGER && value->number.integer == 32 &&
         !(promises && promises->text && strstr(promises->text, "nsw")) &&
         find_ordinal(made_by(join, 0, "arith.extui"), &out_ordinals[0]) &&
         find_ordinal(made_by(shift, 0, "arith.extui"), &out_ordinals[1]) &&
         out_ordinals[0] != out_ordinals[1];
}

static void declare_wide_constant(tp_lowering *l, interface *shared, const int64_t ordinals[2]) {
  tp_core *core = l->core;
  tp_table_entry *low = tp_table_entry_for(&shared->constants, &ordinals[0], sizeof *ordinals);
  tp_table_entry *high = tp_table_entry_for(&shared->constants, &ordinals[1], sizeof *ordinals);
  if (low->value || high->value) return;
  const tp_expr *whole = scalar_input(
      l,
      tp_format(l->arena, "constants(%lld, %lld)", (long long)ordinals[0], (long long)ordinals[1]),
      TP_INDEX);
  tp_table_entry_for(&shared->wide, ordinals, 2 * sizeof *ordinals)->value = whole;
  const tp_expr *bits = tp_convert(core, TP_OP_CAST, TP_I64, whole);
  low->value = tp_convert(core, TP_OP_CAST, TP_I32, bits);
  high->value = tp_convert(core, TP_OP_CAST, TP_I32,
                           tp_binary(core, TP_OP_SHRU, bits, tp_integer(core, TP_I64, 32)));
}

static void lower_constant_load(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  interface *shared = interface_of(l, op);
  const tp_dtype type = tp_result_type(l, op, 0)->dtype;
  const int64_t ordinal = integer_of(l, op, "ordinal");
  int64_t ordinals[2];
  for (size_t i = 0; i < l->func->body->ops.count; i++)
    if (joins_constants(l->func->body->ops.items[i], ordinals) &&
        (ordinals[0] == ordinal || ordinals[1] == ordinal))
      declare_wide_constant(l, shared, ordinals);
  tp_table_entry *entry = tp_table_entry_for(&shared->constants, &ordinal, sizeof ordinal);
  if (!entry->value)
    entry->value = scalar_input(l, tp_format(l->arena, "constant(%lld)", (long long)ordinal), type);
  const tp_expr *value = entry->value;
  if (value->type != type)
    tp_op_unsupported(l->ctx, op, "it is not supported for one constant as two types");

  const tp_expr *is_as_said = tp_bool(core, true);
  if (tp_has_attr(op, "alignment") && !tp_is_float(type))
    is_as_said = tp_eq(
        core,
        tp_binary(core, TP_OP_REMU, value, tp_integer(core, type, integer_of(l, op, "alignment"))),
        tp_integer(core, type, 0));
  if (tp_has_attr(op, "values") && !tp_is_float(type)) {
    const tp_integers values = tp_get_integers(l->arena, op, "values");
    const tp_expr *is_listed = tp_bool(core, false);
    for (size_t i = 0; i < values.count; i++)
      is_listed =
          tp_or(core, is_listed, tp_eq(core, value, tp_integer(core, type, values.items[i])));
    is_as_said = tp_and(core, is_as_said, is_listed);
  }
  tp_require_of_callers(l, is_as_said, "a push constant is not as its op says");
  tp_set_scalar_result(l, op, 0, value);
}

/* An index_castui, whose own row is `data`. */
static void lower_join(tp_lowering *l, const tp_operation *op) {
  int64_t ordinals[2];
  joins_constants(op, ordinals);
  const tp_expr *whole = tp_table_get(&interface_of(l, op)->wide, ordinals, sizeof ordinals);
  tp_set_scalar_result(
      l, op, 0,
      whole ? whole
            : tp_convert(l->core, TP_OP_CASTU, TP_INDEX, tp_scalar_operand(l, op, 0, TP_I64)));
}

void tp_find_wide_constants(const tp_func *func) {
  static const tp_op_def join = {"arith.index_castui", NULL, lower_join, .operands = 1};
  int64_t ordinals[2];
  for (size_t i = 0; func->body && i < func->body->ops.count; i++) {
    tp_operation *op = (tp_operation *)func->body->ops.items[i];
    if (!op->attrs.count && joins_constants(op, ordinals)) op->def = &join;
  }
}

/* The grid. Both sides are the work of the same workgroup. */

enum { ID, COUNT, SIZE };

static const tp_expr *grid_input(tp_lowering *l, int role, int64_t dimension) {
  static const char *const names[] = {"id", "count", "size"};
  return scalar_input(
      l, tp_format(l->arena, "workgroup.%s[%lld]", names[role], (long long)dimension), TP_INDEX);
}

static void lower_grid_op(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  interface *shared = interface_of(l, op);
  shared->has_workgroups |= is_first_side(l);
  if (!shared->has_workgroups)
    tp_op_unsupported(l->ctx, op, "splitting a dispatch into workgroups is not supported");
  const int role = op->def->code;
  const int64_t dimension = integer_of(l, op, "dimension");
  const tp_expr *value = grid_input(l, role, dimension);
  const tp_expr *bound = role == ID ? grid_input(l, COUNT, dimension) : value;
  const tp_expr *least = role == ID ? tp_add(core, value, tp_index(core, 1)) : value;
  tp_require_of_callers(
      l,
      tp_and(core, tp_and(core, tp_le(core, tp_index(core, 1), least), tp_le(core, least, bound)),
             tp_le(core, bound, tp_index(core, INT32_MAX))),
      "a workgroup is outside the grid");
  if (tp_has_attr(op, "upper_bound"))
    tp_require_of_callers(l, tp_le(core, least, tp_index(core, integer_of(l, op, "upper_bound"))),
                          "the grid is larger than its upper bound");
  tp_set_scalar_result(l, op, 0, value);
}

/* Subspans */

static bool is_row_major(const tp_type *type) {
  int64_t stride = 1;
  for (size_t d = type->rank; type->strides && d-- > 0;) {
    if (type->strides[d] != stride && type->shape[d] != 1 && type->strides[d] != TP_DYNAMIC)
      return false;
    const bool is_known = stride != TP_DYNAMIC && type->shape[d] != TP_DYNAMIC;
    stride = is_known ? stride * type->shape[d] : TP_DYNAMIC;
  }
  return !type->has_opaque_layout;
}

static slot *new_slot(tp_lowering *l, const tp_operation *op, int64_t binding,
                      const tp_expr *offset, const tp_expr *const *shape) {
  interface *shared = interface_of(l, op);
  if (!is_first_side(l))
    tp_op_unsupported(l->ctx, op, "`before` has no subspan at this offset of this binding");
  slot *made = TP_NEW(l->arena, slot);
  *made = (slot){binding, offset, .type = tp_result_type(l, op, 0)};
  size_t earlier = 0;
  for (size_t i = 0; i < shared->slots.count; i++)
    earlier += shared->slots.items[i]->binding == binding;
  made->name = earlier ? tp_format(l->arena, "binding(%lld).%zu", (long long)binding, earlier)
                       : tp_format(l->arena, "binding(%lld)", (long long)binding);
  /* A dynamic size is the function's to say. The input is any tensor that is at least as large. */
  const tp_tensor *input = tp_outside_input(l, made->name, made->name, made->type);
  for (size_t d = 0; d < made->type->rank; d++)
    tp_require(l->function, tp_le(l->core, shape[d], input->shape[d]),
               "a size of {} is more than the binding holds", shape[d]);
  made->contents = tp_with_shape(l->core, input, shape);
  TP_PUSH(l->arena, shared->slots, made);
  return made;
}

static const tp_allocation *allocation_in(tp_lowering *l, const tp_operation *op, slot *memory,
                                          const tp_expr *const *shape) {
  const tp_type *type = tp_result_type(l, op, 0);
  for (size_t i = 0; i < memory->subspans.count; i++) {
    const subspan *known = &memory->subspans.items[i];
    if (known->side == l && tp_same_type(known->type, type) &&
        memcmp(known->initial->shape, shape, type->rank * sizeof *shape) == 0)
      return known->allocation;
  }
  if (l->function->scope)
    tp_op_unsupported(l->ctx, op, "it is not supported within a loop or a branch");
  const tp_tensor *initial = tp_stored_as(l, memory->contents, memory->type, type, shape);
  tp_allocation *allocation = tp_allocate(l, TP_IN_ARGUMENT, memory->name, initial);
  allocation->position = memory->contents->id + l->surroundings->first_position;
  allocation->alignment = tp_has_attr(op, "alignment") ? integer_of(l, op, "alignment") : 0;
  if (type->strides) allocation->declared = type;
  TP_PUSH(l->arena, memory->subspans, (subspan){l, type, allocation, initial});
  return allocation;
}

static void bind_subspan(tp_lowering *l, const tp_operation *op, int64_t binding, size_t next) {
  const tp_type *type = tp_result_type(l, op, 0);
  if (!type->is_buffer || type->element->rank || !is_row_major(type))
    tp_op_unsupported(l->ctx, op, "it is not supported for %s", type->spelling);
  size_t dynamic_count = 0;
  for (size_t d = 0; d < type->rank; d++) dynamic_count += type->shape[d] == TP_DYNAMIC;
  const tp_expr *offset = op->operands.count > next + dynamic_count
                              ? tp_scalar_operand(l, op, next++, TP_INDEX)
                              : tp_index(l->core, 0);
  const tp_expr **shape = tp_shape_of_type(l, op, type, &next);
  const interface *shared = interface_of(l, op);
  slot *memory = NULL;
  for (size_t i = 0; i < shared->slots.count; i++)
    if (shared->slots.items[i]->binding == binding && shared->slots.items[i]->offset == offset)
      memory = shared->slots.items[i];
  if (!memory) memory = new_slot(l, op, binding, offset, shape);
  tp_set_buffer_result(l, op, 0, tp_whole_buffer(l, allocation_in(l, op, memory, shape)));
}

static void lower_subspan(tp_lowering *l, const tp_operation *op) {
  bind_subspan(l, op, integer_of(l, op, "binding"), 0);
}

static void lower_stream_subspan(tp_lowering *l, const tp_operation *op) {
  const tp_ssa *binding = op->operands.items[0];
  const tp_attr *number =
      binding->attrs ? tp_find_attr(&binding->attrs->entries, tp_binding_number) : NULL;
  if (!number) tp_op_unsupported(l->ctx, op, "it is supported only for a function's own bindings");
  bind_subspan(l, op, number->number.integer, 1);
}

/* Results */

static const subspan *written_subspan(tp_lowering *l, const slot *memory) {
  const subspan *written = NULL;
  size_t count = 0;
  for (size_t i = 0; i < memory->subspans.count; i++) {
    const subspan *own = &memory->subspans.items[i];
    count += own->side == l;
    if (own->side == l && l->memory->cells.items[own->allocation->contents] != own->initial)
      written = own;
  }
  if (written && count > 1)
    tp_raise(l->ctx, TP_UNSUPPORTED, l->function->loc, "%s is written, and is bound as two types",
             memory->name);
  return written;
}

static bool may_overlap(tp_core *core, const slot *a, const slot *b) {
  const tp_expr *count = tp_product(core, a->contents->rank, a->contents->shape);
  const tp_expr *distance = tp_sub(core, b->offset, a->offset);
  if (a == b || a->binding != b->binding || !tp_is_constant(count) || !tp_is_constant(distance))
    return false;
  const double bytes = (double)count->number.integer * tp_dtype_bits(a->contents->type) / 8;
  return distance->number.integer > 0 && (double)distance->number.integer < bytes;
}

tp_binding_results tp_written_bindings(tp_lowering *before, tp_lowering *after) {
  const interface *shared = before->surroundings->dispatch;
  tp_lowering *sides[] = {before, after};
  tp_binding_results results = {0};
  for (size_t i = 0; shared && i < shared->slots.count; i++) {
    const slot *memory = shared->slots.items[i];
    tp_binding_result result = {.name = memory->name};
    bool is_written = false;
    for (size_t s = 0; s < TP_COUNT(sides); s++) {
      tp_lowering *l = sides[s];
      const subspan *written = written_subspan(l, memory);
      result.values[s] = memory->contents;
      result.locs[s] = l->function->loc;
      if (!written) continue;
      is_written = true;
      const size_t cell = written->allocation->contents;
      if (l->memory->cell_locs.items[cell].source)
        result.locs[s] = l->memory->cell_locs.items[cell];
      result.values[s] = tp_read_back(l, l->memory->cells.items[cell], written->type, memory->type,
                                      memory->contents->shape);
      l->function->assumes_distinct_buffers |= shared->slots.count > 1;
    }
    for (size_t k = 0; is_written && k < shared->slots.count; k++)
      if (may_overlap(before->core, memory, shared->slots.items[k]) ||
          may_overlap(before->core, shared->slots.items[k], memory))
        tp_raise(before->ctx, TP_UNSUPPORTED, before->function->loc, "two subspans of %s overlap",
                 memory->name);
    if (is_written) TP_PUSH(before->arena, results, result);
  }
  return results;
}

#define GRID_OP(name, role)                                                                        \
  {                                                                                                \
    "hal.interface.workgroup." name, parse_grid_op, lower_grid_op,                                 \
        .code = (role), .properties = "dimension upper_bound"                                      \
  }

const tp_op_def tp_binding_ops[] = {
    {"hal.interface.binding.subspan", parse_interface_op, lower_subspan, .is_variadic = true,
     .memory = TP_READS_BUFFERS, .properties = "layout binding alignment descriptor_flags"},
    {"stream.binding.subspan", parse_stream_subspan, lower_stream_subspan, .operands = 2,
     .is_variadic = true, .takes_any_types = true, .memory = TP_READS_BUFFERS},
    {"hal.interface.constant.load", parse_interface_op, lower_constant_load,
     .properties = "layout ordinal alignment values"},
    GRID_OP("id", ID),
    GRID_OP("count", COUNT),
    GRID_OP("size", SIZE),
    {0},
};
