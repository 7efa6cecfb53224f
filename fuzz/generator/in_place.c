/* Functions on tensors that tempt bufferization. All their tensors have one type, each op updates
 * an earlier one, and later ops and the results go back to the older values. */
#include "generator/memory.h"

enum { SIZE = 4, MAX_NESTING = 2 };

typedef struct {
  gen_builder *b;
  const char *type, *scalar, *condition, *bound, *index;
  tp_strings values;
  int depth;
} program;

#define ROW "tensor<2x4xi32>"
#define MAP(results) "affine_map<(d0, d1) -> (" results ")>"

static const char *any_value(program *p) {
  const size_t count = p->values.count;
  return p->values.items[count - 1 - (size_t)gen_below(p->b, (int)count)];
}

static const char *any_index(program *p) {
  const int at = gen_below(p->b, SIZE + 2);
  return at >= SIZE && p->index ? p->index : gen_index(p->b, at % SIZE);
}

static const char *any_element(program *p) {
  const char *row = any_index(p), *column = any_index(p);
  return tp_format(p->b->arena, "%s[%s, %s]", any_value(p), row, column);
}

static const char *any_scalar(program *p) {
  return gen_chance(p->b, 60) ? GEN_OP(p->b, "tensor.extract %s : %s", any_element(p), p->type)
                              : p->scalar;
}

/* For an op that overwrites all of it. */
static const char *any_destination(program *p) {
  return gen_chance(p->b, 35) ? GEN_OP(p->b, "tensor.empty() : %s", p->type) : any_value(p);
}

static const char *write_insert(program *p) {
  const char *scalar = any_scalar(p);
  return GEN_OP(p->b, "tensor.insert %s into %s : %s", scalar, any_element(p), p->type);
}

static const char *write_fill(program *p) {
  const char *scalar = any_scalar(p);
  if (gen_chance(p->b, 35)) return GEN_OP(p->b, "tensor.splat %s : %s", scalar, p->type);
  return GEN_OP(p->b, "linalg.fill ins(%s : i32) outs(%s : %s) -> %s", scalar, any_destination(p),
                p->type, p->type);
}

static const char *write_generic(program *p) {
  static const char *const maps[] = {MAP("d0, d1"), MAP("d0, d1"), MAP("d1, d0"), MAP("d0, 3 - d1"),
                                     MAP("0, d1")};
  gen_builder *b = p->b;
  const bool reads_output = gen_chance(b, 50);
  const char *input = any_value(p), *map = GEN_PICK(b, maps),
             *output = reads_output ? any_value(p) : any_destination(p);
  const char *in = tp_new_value_name(&b->writer), *out = tp_new_value_name(&b->writer);
  const char *result = GEN_OP(b,
                              "linalg.generic {indexing_maps = [%s, %s], iterator_types = "
                              "[\"parallel\", \"parallel\"]} ins(%s : %s) outs(%s : %s) {",
                              map, maps[0], input, p->type, output, p->type);
  GEN_LINE(b, "^bb0(%s: i32, %s: i32):", in, out);
  b->writer.depth++;
  GEN_LINE(b, "linalg.yield %s : i32",
           GEN_OP(b, "arith.subi %s, %s : i32", in, reads_output ? out : p->scalar));
  b->writer.depth--;
  GEN_LINE(b, "} -> %s", p->type);
  return result;
}

static const char *write_matmul(program *p) {
  const char *a = any_value(p), *b = any_value(p), *c = any_value(p);
  return GEN_OP(p->b, "linalg.matmul ins(%s, %s : %s, %s) outs(%s : %s) -> %s", a, b, p->type,
                p->type, c, p->type, p->type);
}

static const char *any_rows(gen_builder *b) {
  static const char *const boxes[] = {"[0, 0] [2, 4] [1, 1]", "[1, 0] [2, 4] [1, 1]",
                                      "[2, 0] [2, 4] [1, 1]", "[0, 0] [2, 4] [2, 1]"};
  return GEN_PICK(b, boxes);
}

static const char *write_slices(program *p) {
  gen_builder *b = p->b;
  const char *source = any_value(p), *from = any_rows(b), *other = any_value(p),
             *elsewhere = any_rows(b);
  const char *part = GEN_OP(b, "tensor.extract_slice %s%s : %s to " ROW, source, from, p->type);
  const int roll = gen_below(b, 5);
  const char *output = roll == 4 ? GEN_OP(b, "%s", "tensor.empty() : " ROW) : part;
  if (roll == 2)
    part = GEN_OP(b, "linalg.fill ins(%s : i32) outs(%s : " ROW ") -> " ROW, p->scalar, part);
  if (roll >= 3)
    part = GEN_OP(b, "linalg.add ins(%s, %s : " ROW ", " ROW ") outs(%s : " ROW ") -> " ROW, part,
                  part, output);
  const char *target = gen_chance(b, 45) ? other : source;
  return GEN_OP(b, "tensor.insert_slice %s into %s%s : " ROW " into %s", part, target,
                gen_chance(b, 50) ? elsewhere : from, p->type);
}

static const char *write_transfer(program *p) {
  static const char *const vectors[] = {"vector<4xi32>", "vector<4x4xi32>", "vector<2x4xi32>"};
  gen_builder *b = p->b;
  const int kind = gen_below(b, 3);
  const char *zero = gen_index(b, 0), *flags = kind ? "true, true" : "true";
  const char *lanes = GEN_OP(b, "vector.transfer_read %s[%s, %s], %s {in_bounds = [%s]} : %s, %s",
                             any_value(p), zero, zero, p->scalar, flags, p->type, vectors[kind]);
  lanes = GEN_OP(b, "arith.addi %s, %s : %s", lanes, lanes, vectors[kind]);
  const char *row = gen_index(b, kind == 1 ? 0 : gen_below(b, 3));
  return GEN_OP(b, "vector.transfer_write %s, %s[%s, %s] {in_bounds = [%s]} : %s, %s", lanes,
                any_value(p), row, zero, flags, vectors[kind], p->type);
}

static const char *write_reshapes(program *p) {
  gen_builder *b = p->b;
  const char *row = GEN_OP(b, "tensor.collapse_shape %s [[0, 1]] : %s into tensor<16xi32>",
                           any_value(p), p->type);
  row = GEN_OP(b, "tensor.insert %s into %s[%s] : tensor<16xi32>", p->scalar, row, any_index(p));
  return GEN_OP(b, "tensor.expand_shape %s [[0, 1]] output_shape [4, 4] : tensor<16xi32> into %s",
                row, p->type);
}

static const char *write_select(program *p) {
  const char *a = any_value(p), *b = any_value(p);
  return GEN_OP(p->b, "arith.select %s, %s, %s : %s", p->condition, a, b, p->type);
}

static const char *write_forall(program *p) {
  gen_builder *b = p->b;
  const char *row = tp_new_value_name(&b->writer), *shared = tp_new_value_name(&b->writer);
  const char *result =
      GEN_OP(b, "scf.forall (%s) = (0) to (4) step (2) shared_outs(%s = %s) -> (%s) {", row, shared,
             any_value(p), p->type);
  b->writer.depth++;
  const char *from = gen_chance(b, 50) ? "0" : row;
  const char *input = GEN_OP(b, "tensor.extract_slice %s[%s, 0] [2, 4] [1, 1] : %s to " ROW,
                             any_value(p), from, p->type);
  const char *own =
      GEN_OP(b, "tensor.extract_slice %s[%s, 0] [2, 4] [1, 1] : %s to " ROW, shared, row, p->type);
  const char *part = GEN_OP(
      b, "linalg.sub ins(%s, %s : " ROW ", " ROW ") outs(%s : " ROW ") -> " ROW, own, input, own);
  GEN_LINE(b, "%s", "scf.forall.in_parallel {");
  GEN_LINE(b, "  tensor.parallel_insert_slice %s into %s[%s, 0] [2, 4] [1, 1] : " ROW " into %s",
           part, shared, row, p->type);
  GEN_LINE(b, "%s", "}");
  b->writer.depth--;
  GEN_LINE(b, "%s", "}");
  return result;
}

static void write_step(program *p);

/* Some ops, and a yield of `count` values, which may swap or repeat what came in. */
static void write_region(program *p, const char *const *arguments, size_t argument_count,
                         size_t count) {
  gen_builder *b = p->b;
  const size_t outer_count = p->values.count;
  for (size_t i = 0; i < argument_count; i++) TP_PUSH(b->arena, p->values, arguments[i]);
  b->writer.depth++, p->depth++;
  for (int left = gen_between(b, argument_count > 0, 2); left > 0; left--) write_step(p);
  const char *yielded[2], *const types[] = {p->type, p->type};
  for (size_t i = 0; i < count; i++)
    yielded[i] =
        gen_chance(b, 50) ? any_value(p) : p->values.items[p->values.count - 1 - (count - 1 - i)];
  GEN_LINE(b, "scf.yield %s : %s", tp_comma_list(b->arena, yielded, count),
           tp_comma_list(b->arena, types, count));
  b->writer.depth--, p->depth--;
  p->values.count = outer_count;
}

static const char *write_loop(program *p) {
  gen_builder *b = p->b;
  const char *zero = gen_index(b, 0), *one = gen_index(b, 1),
             *upper = gen_chance(b, 40) ? p->bound : gen_index(b, 2);
  const char *first = any_value(p), *second = any_value(p), *outer_index = p->index, *names[5];
  for (size_t i = 0; i < TP_COUNT(names); i++) names[i] = tp_new_value_name(&b->writer);
  GEN_LINE(b, "%s, %s = scf.for %s = %s to %s step %s iter_args(%s = %s, %s = %s) -> (%s, %s) {",
           names[0], names[1], names[4], zero, upper, one, names[2], first, names[3], second,
           p->type, p->type);
  p->index = names[4];
  const gen_topic topic = gen_switch_topic(b, p->depth ? GEN_BODY : GEN_OPERANDS);
  write_region(p, names + 2, 2, 2);
  gen_switch_topic(b, topic);
  p->index = outer_index;
  GEN_LINE(b, "%s", "}");
  TP_PUSH(b->arena, p->values, names[0]);
  return names[1];
}

static const char *write_branch(program *p) {
  const char *result = GEN_OP(p->b, "scf.if %s -> (%s) {", p->condition, p->type);
  write_region(p, NULL, 0, 1);
  GEN_LINE(p->b, "%s", "} else {");
  write_region(p, NULL, 0, 1);
  GEN_LINE(p->b, "%s", "}");
  return result;
}

static void write_step(program *p) {
  static const char *(*const writers[])(program *) = {
      write_insert,   write_fill,   write_generic, write_slices, write_transfer, write_matmul,
      write_reshapes, write_select, write_forall,  write_branch, write_loop};
  static const int weights[TP_COUNT(writers)] = {14, 10, 14, 16, 8, 3, 4, 4, 5, 8, 14};
  const int count = (int)TP_COUNT(writers) - (p->depth < MAX_NESTING ? 0 : 2);
  TP_PUSH(p->b->arena, p->values, writers[gen_weighted(p->b, weights, count)](p));
}

const char *gen_write_in_place_function(gen_builder *b, const gen_plan *plan) {
  program p = {.b = b, .type = "tensor<4x4xi32>"};
  gen_begin_step(b, &plan->style);
  p.scalar = gen_declare(b, "i32", (gen_type){.element = TP_I32, .rank = -1});
  p.condition = gen_declare(b, "i1", (gen_type){.element = TP_I1, .rank = -1});
  const char *given = gen_declare(b, "index", (gen_type){.element = TP_INDEX, .rank = -1});
  p.bound = GEN_OP(b, "arith.minsi %s, %s : index", given, gen_index(b, SIZE));
  for (int left = gen_between(b, 1, 2); left > 0; left--)
    TP_PUSH(b->arena, p.values,
            gen_declare(b, p.type, (gen_type){TP_I32, 2, {{SIZE, false}, {SIZE, false}}}));
  const size_t argument_count = p.values.count;
  for (int i = 0; i < GEN_OP_STEPS; i++) {
    gen_begin_step(b, &plan->ops[i]);
    if (gen_chance(b, 55) || (p.values.count == argument_count && i + 1 == GEN_OP_STEPS))
      write_step(&p);
  }
  gen_begin_step(b, &plan->style);
  gen_switch_topic(b, GEN_OPERANDS);
  const size_t count = gen_chance(b, 70) ? 2 : 1;
  const char *const results[] = {p.values.items[p.values.count - 1], any_value(&p)},
                    *const types[] = {p.type, p.type};
  return tp_function_text(&b->writer, "f", results, types, count);
}
