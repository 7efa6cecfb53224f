/* Loads and stores whose indices are an affine map. */
#include "mlir/dialects/affine/affines.h"
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/dialects/vector/transfer.h"

static size_t read_operand(tp_affine_operands *operands, size_t *offset) {
  const tp_inline_map *map = (const tp_inline_map *)operands;
  tp_move_to(map->parser, *offset);
  tp_parse_operand(map->parser, map->op);
  *offset = map->parser->previous_end;
  return map->op->operands.count - 1 - map->first_operand;
}

tp_inline_map tp_begin_inline_map(tp_parser *p, tp_operation *op) {
  return (tp_inline_map){{read_operand}, p, op, .first_operand = op->operands.count};
}

static void parse_result(tp_inline_map *map) {
  tp_parser *p = map->parser;
  size_t offset = p->at;
  TP_PUSH(p->arena, map->results,
          tp_affine_read_expr(p->arena, p->source, &offset, &map->operands));
  tp_move_to(p, offset);
}

size_t tp_parse_inline_results(tp_inline_map *map, const char *brackets) {
  const size_t first = map->results.count;
  if (!brackets) {
    parse_result(map);
    return 1;
  }
  tp_expect(map->parser, (char[]){brackets[0], 0});
  while (tp_list_continues(map->parser, brackets + 1, map->results.count - first))
    parse_result(map);
  return map->results.count - first;
}

void tp_end_inline_map(tp_inline_map *map, const char *name) {
  tp_arena *arena = map->parser->arena;
  const tp_affine_map made = {map->op->operands.count - map->first_operand, 0, map->results.count,
                              map->results.items};
  const tp_attr attr = {.kind = TP_ATTR_MAP,
                        .loc = map->op->loc,
                        .map = TP_COPY_ARRAY(arena, tp_affine_map, &made, 1)};
  tp_set_attr(map->parser, map->op, name, TP_COPY_ARRAY(arena, tp_attr, &attr, 1));
}

/* The row's code. */
enum { STORES = 1, OF_LANES = 2, PREFETCHES = 4 };

/* (value ,)? memref[results] attr-dict : type (, vector-type)? */
static void parse_access(tp_parser *p, tp_operation *op) {
  const bool stores = op->def->code & STORES;
  if (stores) {
    tp_parse_operand(p, op);
    tp_expect(p, ",");
  }
  const tp_ssa *memref = tp_parse_operand(p, op);
  tp_inline_map map = tp_begin_inline_map(p, op);
  tp_parse_inline_results(&map, "[]");
  tp_end_inline_map(&map, "map");
  if (op->def->code & PREFETCHES) tp_skip_prefetch_hints(p);
  const tp_type *type = tp_parse_type_after_properties(p, op, memref)->element;
  if (op->def->code & OF_LANES) {
    tp_expect(p, ",");
    type = stores ? tp_parse_type_of(p, op->operands.items[0]) : tp_parse_type(p);
  }
  if (!(op->def->code & (STORES | PREFETCHES))) tp_add_result(p, op, type);
}

static void lower_access(tp_lowering *l, const tp_operation *op) {
  const size_t base = op->def->code & STORES;
  const tp_affine_map *map = tp_get_attr(l->ctx, op, "map", TP_ATTR_MAP)->map;
  tp_buffer_operand(l, op, base);
  tp_check_operand_count(l, op, base + 1 + map->dim_count + map->symbol_count);
  if (map->result_count != tp_operand_type(l, op, base)->rank)
    tp_op_invalid(l->ctx, op, "it needs %zu indices", tp_operand_type(l, op, base)->rank);
  if (op->def->code & PREFETCHES) return;
  const tp_expr **index = tp_apply_map_to_operands(l, op, map, base + 1);
  if (op->def->code & OF_LANES)
    (base ? tp_lower_lanes_store : tp_lower_lanes_load)(l, op, base, index);
  else
    (base ? tp_lower_store : tp_lower_load)(l, op, base, index);
}

#define ACCESS(name, kind, use, attrs)                                                             \
  {                                                                                                \
    "affine." name, parse_access, lower_access, .operands = 1, .is_variadic = true, .memory = use, \
                                                .code = kind, .properties = attrs                  \
  }

const tp_op_def tp_affine_access_ops[] = {
    ACCESS("load", 0, TP_READS_BUFFERS, "map alignment"),
    ACCESS("prefetch", PREFETCHES, TP_READS_BUFFERS, "map isDataCache isWrite localityHint"),
    ACCESS("store", STORES, TP_WRITES_BUFFERS, "map alignment"),
    ACCESS("vector_load", OF_LANES, TP_READS_BUFFERS, "map alignment"),
    ACCESS("vector_store", OF_LANES | STORES, TP_WRITES_BUFFERS, "map alignment"),
    {0},
};
