/* The memory of a dispatch. As a rule each subspan is a tensor of its own, which keeps its indices
 * apart. A binding whose subspans overlap, or differ between the sides, is one row of elements, and
 * its subspans are views of that. */
#include "mlir/dialects/iree/bindings.h"

#include "mlir/dialects/iree/interface.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/opaque.h"
#include "mlir/lower/storage.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/wrapping.h"

#include <string.h>

/* A subspan of one type in one function. */
typedef struct {
  const tp_lowering *side;
  const tp_type *type;
  tp_allocation *allocation;
  const tp_tensor *initial;
} subspan;

/* At a launch, `binding` numbers the host's resources. */
typedef struct {
  size_t launch;
  int64_t binding;
  const tp_expr *offset; /* In bytes. */
} address;

/* The memory at one address, in the form in which `before` first declares it. */
typedef struct tp_slot {
  address at;
  bool is_flat;
  const char *name;
  const tp_type *type;
  const tp_tensor *contents;
  TP_LIST(subspan) subspans;
  /* The most that an op of `before` promises. A stream subspan has no way to state an alignment. */
  bool is_read_only, may_be_aligned;
  int64_t alignment;
} slot;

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

static size_t count_dynamic(const tp_type *type) {
  size_t count = 0;
  for (size_t d = 0; d < type->rank; d++) count += type->shape[d] == TP_DYNAMIC;
  return count;
}

/* Which bindings are flat. This is only a choice between two models, made by the look of the ops.
 */

typedef struct {
  int64_t binding;
  const tp_type *type;
  const tp_ssa_list *operands;
  int64_t offset, count; /* TP_DYNAMIC unless they are plainly constant. */
} declaration;

typedef struct {
  tp_arena *arena;
  TP_LIST(declaration) found;
} declarations;

static int64_t constant_in(const tp_ssa *value) {
  const tp_operation *op = value->producer;
  const tp_attr *attr =
      op && strcmp(op->name, "arith.constant") == 0 ? tp_find_attr(&op->attrs, "value") : NULL;
  return attr && attr->kind == TP_ATTR_INTEGER ? attr->number.integer : TP_DYNAMIC;
}

/* The type of a subspan, with the lanes of a vector element as one more dimension. Other vectors
 * than those of 2^n whole bytes may be padded, and stay as they are. */
static const tp_type *type_of_subspan(tp_arena *arena, const tp_type *type) {
  const tp_type *vector = type->element;
  if (!type->is_buffer || vector->rank != 1 || vector->scalable_dims || type->strides ||
      type->has_opaque_layout || type->rank == TP_MAX_RANK || tp_dtype_bits(vector->dtype) % 8 ||
      vector->shape[0] & (vector->shape[0] - 1))
    return type;
  int64_t shape[TP_MAX_RANK];
  for (size_t d = 0; d <= type->rank; d++)
    shape[d] = d < type->rank ? type->shape[d] : *vector->shape;
  return tp_shaped_type(arena, TP_TYPE_MEMREF, vector->element, type->rank + 1, shape);
}

static void note_declaration(const tp_operation *op, void *user) {
  declarations *all = user;
  const tp_attr *binding = tp_find_attr(&op->attrs, "binding");
  if (strcmp(op->name, "hal.interface.binding.subspan") != 0 || !binding || op->results.count != 1)
    return;
  declaration made = {binding->number.integer,
                      type_of_subspan(all->arena, op->results.items[0]->type),
                      .operands = &op->operands};
  if (op->operands.count > count_dynamic(made.type))
    made.offset = constant_in(op->operands.items[0]);
  if (!tp_is_static(made.type) ||
      !tp_count_elements(made.type->shape, made.type->rank, &made.count))
    made.count = TP_DYNAMIC;
  TP_PUSH(all->arena, all->found, made);
}

static bool are_alike(const declaration *a, const declaration *b) {
  return a->count == b->count && (a->count != TP_DYNAMIC || a->type->rank == b->type->rank);
}

static bool plainly_overlap(const declaration *a, const declaration *b) {
  if (a->offset == TP_DYNAMIC || b->offset == TP_DYNAMIC || a->offset > b->offset) return false;
  if (a->offset == b->offset && a->count == TP_DYNAMIC && b->count == TP_DYNAMIC)
    return a->type->rank == 1 && b->type->rank == 1 &&
           a->operands->items[a->operands->count - 1] != b->operands->items[b->operands->count - 1];
  if (a->offset == b->offset) return !are_alike(a, b);
  if (a->count == TP_DYNAMIC) return a->type->rank == 1 && a->offset == 0;
  return (double)b->offset - (double)a->offset <
         (double)a->count * tp_dtype_bits(a->type->dtype) / 8;
}

static bool can_be_flat(const declaration *own, const declarations *sides) {
  bool is_in_before = false, holds = true;
  for (size_t s = 0; s < 2; s++) {
    for (size_t i = 0; i < sides[s].found.count; i++) {
      const declaration *other = &sides[s].found.items[i];
      if (other->binding != own->binding) continue;
      const tp_dtype type = other->type->dtype;
      holds &= !other->type->encoding && type != TP_DTYPE_NONE && tp_dtype_bits(type) % 8 == 0;
      is_in_before |= s == 0 && type == own->type->dtype;
    }
  }
  return holds && is_in_before;
}

void tp_find_flat_bindings(tp_arena *arena, tp_dispatch_interface *shared) {
  declarations sides[2] = {{.arena = arena}, {.arena = arena}};
  for (size_t s = 0; s < 2; s++)
    tp_walk_ops(shared->sides[s].func->body, note_declaration, &sides[s]);
  for (size_t s = 0; s < 2; s++) {
    for (size_t i = 0; i < sides[s].found.count; i++) {
      const declaration *own = &sides[s].found.items[i];
      bool overlaps = false, is_new = s == 1;
      for (size_t k = 0; k < sides[s].found.count; k++)
        overlaps |= sides[s].found.items[k].binding == own->binding &&
                    plainly_overlap(own, &sides[s].found.items[k]);
      for (size_t k = 0; k < sides[0].found.count; k++) {
        const declaration *old = &sides[0].found.items[k];
        const bool is_resized = old->type->rank == own->type->rank && own->type->rank != 1 &&
                                (old->count == TP_DYNAMIC || own->count == TP_DYNAMIC);
        const bool is_moved = own->offset == 0 && old->offset != 0;
        is_new &= old->binding != own->binding || is_moved || !(are_alike(old, own) || is_resized);
      }
      if ((overlaps || is_new) && can_be_flat(own, sides))
        tp_table_entry_for(&shared->flat_bindings, &own->binding, sizeof own->binding)->value =
            shared;
    }
  }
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

static const char *name_of(tp_lowering *l, const tp_operation *op, address at) {
  const tp_dispatch_interface *shared = tp_interface_of(l, op);
  size_t earlier = 0;
  for (size_t i = 0; i < shared->slots.count; i++)
    earlier += shared->slots.items[i]->at.binding == at.binding &&
               shared->slots.items[i]->at.launch == at.launch;
  const char *name =
      shared->sides[0].launches.count
          ? tp_format(l->arena, "launch(%zu).resource(%lld)", at.launch, (long long)at.binding)
          : tp_format(l->arena, "binding(%lld)", (long long)at.binding);
  return earlier ? tp_format(l->arena, "%s.%zu", name, earlier) : name;
}

/* In bytes. Negative unless it is constant. */
static double end_of(tp_core *core, address at, tp_dtype type, size_t rank,
                     const tp_expr *const *shape) {
  const tp_expr *count = tp_product(core, rank, shape);
  if (!tp_is_constant(count) || !tp_is_constant(at.offset)) return -1;
  return (double)at.offset->number.integer +
         (double)count->number.integer * tp_dtype_bits(type) / 8;
}

/* Whether a launch plainly gives `after` memory that `before` does not have. */
static bool is_elsewhere(tp_lowering *l, address at, const tp_type *type,
                         const tp_expr *const *shape) {
  const tp_dispatch_interface *shared = l->surroundings->dispatch;
  const double end =
      shape && !type->encoding ? end_of(l->core, at, type->dtype, type->rank, shape) : -1;
  bool holds = shared->sides[0].launches.count && end >= 0;
  for (size_t i = 0; holds && i < shared->slots.count; i++) {
    const slot *known = shared->slots.items[i];
    if (known->at.launch != at.launch || known->at.binding != at.binding) continue;
    const double known_end =
        end_of(l->core, known->at, known->type->dtype, known->type->rank, known->contents->shape);
    holds = known_end >= 0 && (known_end <= (double)at.offset->number.integer ||
                               end <= (double)known->at.offset->number.integer);
  }
  return holds;
}

/* A flat one has no `shape`, and one slot for each type of element. */
static slot *slot_at(tp_lowering *l, const tp_operation *op, address at, const tp_type *type,
                     const tp_expr *const *shape) {
  tp_dispatch_interface *shared = tp_interface_of(l, op);
  for (size_t i = 0; i < shared->slots.count; i++) {
    slot *known = shared->slots.items[i];
    if (known->at.launch == at.launch && known->at.binding == at.binding &&
        known->at.offset == at.offset && (shape || known->type->dtype == type->dtype))
      return known;
  }
  if (!tp_is_first_side(l) && !is_elsewhere(l, at, type, shape))
    tp_op_unsupported(l->ctx, op, "`before` has no subspan at this offset of this binding");
  slot *made = TP_NEW(l->arena, slot);
  *made = (slot){at, !shape, name_of(l, op, at), .type = type};
  /* A dynamic size is the function's to say. The input is any tensor that is at least as large. */
  const tp_tensor *input = tp_outside_input(l, made->name, made->name, type);
  for (size_t d = 0; shape && d < type->rank; d++)
    tp_require(l->function, tp_le(l->core, shape[d], input->shape[d]),
               "a size of {} is more than the binding holds", shape[d]);
  made->contents = shape ? tp_with_shape(l->core, input, shape) : input;
  TP_PUSH(l->arena, shared->slots, made);
  return made;
}

static int64_t integer_or_zero(const tp_operation *op, const char *name) {
  const tp_attr *attr = tp_find_attr(&op->attrs, name);
  return attr && attr->kind == TP_ATTR_INTEGER ? attr->number.integer : 0;
}

/* What `after` adds to the promises of `before` must hold. */
static void take_promises(tp_lowering *l, const tp_operation *op, slot *memory,
                          tp_allocation *allocation) {
  const bool is_read_only = integer_or_zero(op, "descriptor_flags") & TP_READ_ONLY_FLAG;
  const int64_t alignment = integer_or_zero(op, "alignment");
  if (alignment > allocation->alignment) allocation->alignment = alignment;
  if (tp_is_first_side(l)) {
    memory->is_read_only |= is_read_only;
    memory->may_be_aligned |= !tp_has_attr(op, "binding");
    if (allocation->alignment > memory->alignment) memory->alignment = allocation->alignment;
    return;
  }
  allocation->is_read_only |= is_read_only && !memory->is_read_only;
  if (allocation->alignment <= memory->alignment ||
      allocation->alignment * 8 <= tp_dtype_bits(allocation->type))
    return;
  if (!memory->may_be_aligned)
    tp_op_unsupported(l->ctx, op, "nothing in `before` shows that %s is aligned to %lld bytes",
                      memory->name, (long long)allocation->alignment);
  tp_note_assumption(l->function, "the bindings are aligned as `after` says");
}

static const tp_memref *buffer_in(tp_lowering *l, const tp_operation *op, slot *memory,
                                  const tp_type *type, const tp_expr *const *shape) {
  for (size_t i = 0; i < memory->subspans.count; i++) {
    const subspan *known = &memory->subspans.items[i];
    if (known->side == l && tp_same_type(known->type, type) &&
        memcmp(known->initial->shape, shape, type->rank * sizeof *shape) == 0) {
      take_promises(l, op, memory, known->allocation);
      return tp_whole_buffer(l, known->allocation);
    }
  }
  if (l->function->scope)
    tp_op_unsupported(l->ctx, op, "it is not supported within a loop or a branch");
  const tp_tensor *initial = tp_stored_as(l, memory->contents, memory->type, type, shape);
  tp_allocation *allocation = tp_allocate(l, TP_IN_ARGUMENT, memory->name, initial);
  allocation->position = memory->contents->id + l->surroundings->first_position;
  take_promises(l, op, memory, allocation);
  if (type->strides) allocation->declared = type;
  allocation->is_dense = true;
  TP_PUSH(l->arena, memory->subspans, (subspan){l, type, allocation, initial});
  return tp_whole_buffer(l, allocation);
}

/* `before` says how long the binding is at least. */
static const tp_memref *flat_view(tp_lowering *l, const tp_operation *op, address at,
                                  const tp_expr *const *shape) {
  tp_core *core = l->core;
  const tp_type *type = tp_result_type(l, op, 0),
                *row = tp_shaped_type(l->arena, TP_TYPE_MEMREF, type->element, 1,
                                      (int64_t[]){TP_DYNAMIC});
  const tp_expr *zero = tp_index(core, 0), *width = tp_index(core, tp_dtype_bits(type->dtype) / 8);
  slot *memory = slot_at(l, op, (address){at.launch, at.binding, zero}, row, NULL);
  const tp_expr *first = tp_floordiv(core, at.offset, width), *length = memory->contents->shape[0];
  tp_require_of_callers(
      l,
      tp_and(core, tp_le(core, zero, at.offset), tp_eq(core, tp_mod(core, at.offset, width), zero)),
      "the offset of a subspan is not that of an element");
  const tp_expr *end = tp_add(core, first, tp_product(core, type->rank, shape));
  if (tp_is_first_side(l))
    tp_require(l->function, tp_le(core, end, length), "a subspan ends at {}, past its binding",
               end);
  const tp_addressing layout = {first, tp_row_major_strides(core, type->rank, shape)};
  return tp_reinterpret(l, buffer_in(l, op, memory, row, &length), type->dtype, type->rank, shape,
                        layout, false);
}

/* The operands from `next` are the offset, if there is one, and the sizes. */
static void bind_subspan(tp_lowering *l, const tp_operation *op, address at, size_t next) {
  const tp_type *type = type_of_subspan(l->arena, tp_result_type(l, op, 0));
  if (!type->is_buffer || type->element->rank || !is_row_major(type))
    tp_op_unsupported(l->ctx, op, "it is not supported for %s", type->spelling);
  if (op->operands.count > next + count_dynamic(type))
    at.offset = tp_add(l->core, at.offset, tp_scalar_operand(l, op, next++, TP_INDEX));
  if (type->strides && type->offset && type->offset != TP_DYNAMIC) {
    const tp_expr *bits = tp_index(l->core, tp_dtype_bits(type->dtype));
    if (tp_mul(l->core, tp_index(l->core, type->offset), bits) !=
        tp_mul(l->core, at.offset, tp_index(l->core, 8)))
      tp_op_unsupported(l->ctx, op, "its type and its operand state different offsets");
  }
  const tp_expr **shape = tp_shape_of_type(l, op, type, &next);
  const bool is_flat =
      tp_table_get(&tp_interface_of(l, op)->flat_bindings, &at.binding, sizeof at.binding);
  tp_set_buffer_result(l, op, 0,
                       is_flat ? flat_view(l, op, at, shape)
                               : buffer_in(l, op, slot_at(l, op, at, type, shape), type, shape));
}

static void lower_subspan(tp_lowering *l, const tp_operation *op) {
  const int64_t binding = tp_get_attr(l->ctx, op, "binding", TP_ATTR_INTEGER)->number.integer;
  if (integer_or_zero(op, "set")) tp_op_unsupported(l->ctx, op, "it is supported only for set 0");
  bind_subspan(l, op, (address){0, binding, tp_index(l->core, 0)}, 0);
}

/* The binding is a tensor that `before` takes as an argument. */
static void bind_stand_in(tp_lowering *l, const tp_operation *op, const tp_ssa *stand_in) {
  tp_core *core = l->core;
  const tp_type *type = type_of_subspan(l->arena, tp_result_type(l, op, 0));
  const tp_memref *buffer = tp_binding_of(l, stand_in).buffer;
  if (!tp_same_type(type, stand_in->type) ||
      tp_scalar_operand(l, op, 1, TP_INDEX) != tp_index(core, 0))
    tp_op_unsupported(l->ctx, op, "it is not the whole of the tensor that `before` takes");
  size_t next = 2;
  const tp_expr **shape = tp_shape_of_type(l, op, type, &next);
  for (size_t d = 0; d < type->rank; d++)
    tp_limit(l->function, tp_eq(core, shape[d], buffer->shape[d]),
             "a binding has other sizes than before");
  tp_set_buffer_result(l, op, 0, buffer);
}

static void lower_stream_subspan(tp_lowering *l, const tp_operation *op) {
  const tp_dispatch_side *side = tp_dispatch_side_of(l, op);
  const tp_ssa_list *parameters = &side->func->parameters;
  size_t position = 0, binding = 0;
  while (position < parameters->count && parameters->items[position] != op->operands.items[0])
    binding += tp_is_binding(parameters->items[position++]);
  if (position == parameters->count || !tp_is_binding(op->operands.items[0]))
    tp_op_unsupported(l->ctx, op, "it is supported only for a function's own bindings");
  if (side->stand_ins.count) {
    bind_stand_in(l, op, side->stand_ins.items[position]);
    return;
  }
  address at = {0, (int64_t)binding, tp_index(l->core, 0)};
  if (side->launches.count) {
    at.launch = tp_interface_of(l, op)->launch;
    const tp_launch *launch = &side->launches.items[at.launch];
    at.binding = launch->resources.items[binding];
    at.offset = tp_scalar_of(l, launch->offsets.items[binding]);
  }
  bind_subspan(l, op, at, 1);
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

/* Whether `a` starts first and reaches into `b`. Where only the host can tell, it is assumed not
 * to. */
static bool reaches_into(tp_lowering *l, const slot *a, const slot *b) {
  if (a == b || a->at.binding != b->at.binding || a->at.launch != b->at.launch) return false;
  if (a->is_flat) return true;
  const tp_tensor *held = a->contents;
  const address from_b = {.offset = tp_sub(l->core, a->at.offset, b->at.offset)};
  if (from_b.offset->low >= 0) return false;
  if (!tp_is_constant(from_b.offset) ||
      !tp_is_constant(tp_product(l->core, held->rank, held->shape)))
    tp_note_assumption(l->function, "subspans at different offsets of one binding do not overlap");
  return end_of(l->core, from_b, held->type, held->rank, held->shape) > 0;
}

/* A grid that is no loop, where both sides state it. */
static void add_grid(tp_lowering *l, tp_binding_results *results) {
  const tp_dispatch_interface *shared = l->surroundings->dispatch;
  const tp_dispatch_side *before = &shared->sides[0], *after = &shared->sides[1];
  if (shared->runs_whole_grid || !before->grid[0] || !after->grid[0]) return;
  const bool is_all = !results->count && !l->function->results.count;
  for (size_t d = 0; d < TP_GRID_RANK; d++) {
    if (before->grid[d] == after->grid[d] && !is_all) continue;
    /* Workgroups that all do the same may well leave the same, if there is one at least. */
    if (!is_all && !before->uses_ids && before->grid[d]->high > 0 && after->grid[d]->high > 0)
      tp_count_only_proof(l, after->func->loc, "another number of workgroups that all do the same");
    const tp_binding_result count = {
        tp_format(l->arena, "the workgroup count in %c", "xyz"[d]),
        {tp_scalar(l->core, before->grid[d]), tp_scalar(l->core, after->grid[d])},
        {before->func->loc, after->func->loc}};
    TP_PUSH(l->arena, *results, count);
  }
}

tp_binding_results tp_written_bindings(tp_lowering *before, tp_lowering *after) {
  const tp_dispatch_interface *shared = before->surroundings->dispatch;
  tp_lowering *sides[] = {before, after};
  tp_binding_results results = {0};
  for (size_t i = 0; i < shared->slots.count; i++) {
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
      result.values[s] = l->memory->cells.items[cell];
      if (s && tp_compares_padding(l, before->func, memory->type, written->type))
        result.values[0] = tp_stored_as(l, result.values[0], memory->type, written->type, NULL);
      else
        result.values[s] =
            tp_read_back(l, result.values[s], written->type, memory->type, memory->contents->shape);
      l->function->assumes_distinct_buffers |= shared->slots.count > 1;
    }
    for (size_t k = 0; is_written && k < shared->slots.count; k++)
      if (reaches_into(before, memory, shared->slots.items[k]) ||
          reaches_into(before, shared->slots.items[k], memory))
        tp_raise(before->ctx, TP_UNSUPPORTED, before->function->loc, "two subspans of %s overlap",
                 memory->name);
    if (is_written) TP_PUSH(before->arena, results, result);
  }
  add_grid(before, &results);
  return results;
}

const tp_op_def tp_binding_ops[] = {
    {"hal.interface.binding.subspan", tp_parse_interface_op, lower_subspan, .is_variadic = true,
     .memory = TP_READS_BUFFERS, .properties = "layout set binding alignment descriptor_flags"},
    {"stream.binding.subspan", parse_stream_subspan, lower_stream_subspan, .operands = 2,
     .is_variadic = true, .takes_any_types = true, .memory = TP_READS_BUFFERS},
    {0},
};
