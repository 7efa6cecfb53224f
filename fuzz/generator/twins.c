#include "generator/twins.h"

#include "generator/body.h"
#include "generator/nest.h"
#include "generator/steps.h"

#include "generator/memory.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const gen_dialect dialect = {
    .has = {[GEN_LINALG_PACK] = true, [GEN_MATMUL_MAPS] = true, [GEN_CONTRACT] = true}};

typedef struct {
  gen_builder *b;
  const gen_step *body;
  const gen_step *rewrites; /* Still to apply. */
  int rewrite_count;
} rewriting;

static gen_value write_rewritten(rewriting r, const gen_nest *nest);

/* Where an operand has the loop, or -1. */
static int position_of(const gen_nest *nest, int operand, int loop) {
  for (int i = 0; i < nest->accesses[operand].rank; i++)
    if (nest->accesses[operand].subscripts[i].loop == loop) return i;
  return -1;
}

static const char *size_text(gen_builder *b, const gen_value *value, int dim) {
  if (value->type.dims[dim].is_dynamic) return gen_dim_of(b, value, dim);
  return tp_format(b->arena, "%d", value->type.dims[dim].size);
}

/* The offsets, sizes and strides that take all of `whole`, but for a range of one dimension. */
static const char *range_text(gen_builder *b, const gen_value *whole, int dim, const char *offset,
                              const char *size) {
  tp_text offsets = {.arena = b->arena}, sizes = offsets, strides = offsets;
  for (int i = 0; i < whole->type.rank; i++) {
    tp_append(&offsets, "%s%s", i ? ", " : "", i == dim ? offset : "0");
    tp_append(&sizes, "%s%s", i ? ", " : "", i == dim ? size : size_text(b, whole, i));
    tp_append(&strides, "%s1", i ? ", " : "");
  }
  return tp_format(b->arena, "[%s] [%s] [%s]", offsets.chars, sizes.chars, strides.chars);
}

static gen_value extract(gen_builder *b, const gen_value *whole, int dim, const char *offset,
                         const char *size) {
  gen_value part = *whole;
  part.type.dims[dim] = (gen_dim){(int)strtol(size, NULL, 10), *size == '%'};
  const char *range = range_text(b, whole, dim, offset, size);
  part.name = GEN_OP(b, "tensor.extract_slice %s%s : %s to %s", whole->name, range,
                     gen_type_text(b, &whole->type), gen_type_text(b, &part.type));
  return part;
}

static const char *padding_value(gen_builder *b, tp_dtype element) {
  if (gen_chance(b, 25)) return gen_constant(b, element);
  return GEN_OP(b, "arith.constant %s : %s", tp_is_float(element) ? "0.0" : "0",
                tp_dtype_name(element));
}

static gen_value tile(rewriting r, const gen_nest *nest, int loop, int step) {
  gen_builder *b = r.b;
  const int output = nest->input_count, output_dim = position_of(nest, output, loop);
  const char *type = gen_type_text(b, &nest->operands[output].type);
  const char *zero = gen_index(b, 0), *stride = gen_index(b, step);
  const char *limit = gen_dim_of(b, &nest->operands[0], position_of(nest, 0, loop));
  const char *counter = tp_new_value_name(&b->writer);
  gen_nest inner = *nest;
  gen_value carried = {tp_new_value_name(&b->writer), nest->operands[output].type, NULL},
            result = carried;
  result.name = GEN_OP(b, "scf.for %s = %s to %s step %s iter_args(%s = %s) -> (%s) {", counter,
                       zero, limit, stride, carried.name, nest->operands[output].name, type);
  b->writer.depth++;
  const char *size =
      GEN_OP(b, "affine.min affine_map<(d0)[s0] -> (%d, s0 - d0)>(%s)[%s]", step, counter, limit);
  inner.operands[output] = carried;
  for (int i = 0, dim; i <= output; i++)
    if ((dim = position_of(nest, i, loop)) >= 0)
      inner.operands[i] = extract(b, &inner.operands[i], dim, counter, size);
  gen_value value = write_rewritten(r, &inner);
  if (output_dim >= 0) {
    const char *range = range_text(b, &carried, output_dim, counter, size);
    value.name = GEN_OP(b, "tensor.insert_slice %s into %s%s : %s into %s", value.name,
                        carried.name, range, gen_type_text(b, &value.type), type);
  }
  GEN_LINE(b, "scf.yield %s : %s", value.name, type);
  b->writer.depth--;
  GEN_LINE(b, "}");
  return result;
}

static gen_value pad_operand(gen_builder *b, gen_value value, int dim, int low, int high) {
  int lows[GEN_MAX_RANK] = {0}, highs[GEN_MAX_RANK] = {0};
  lows[dim] = low;
  highs[dim] = high;
  tp_text indices = {.arena = b->arena};
  for (int i = 0; i < value.type.rank; i++) tp_append(&indices, "%s%%i%d: index", i ? ", " : "", i);
  const char *padding = padding_value(b, value.type.element), *from = gen_type_text(b, &value.type);
  value.type.dims[dim].size += low + high;
  value.name = GEN_OP(b, "tensor.pad %s low%s high%s {", value.name,
                      gen_list(b, lows, value.type.rank), gen_list(b, highs, value.type.rank));
  GEN_LINE(b, "^bb0(%s):", indices.chars);
  GEN_LINE(b, "  tensor.yield %s : %s", padding, tp_dtype_name(value.type.element));
  GEN_LINE(b, "} : %s to %s", from, gen_type_text(b, &value.type));
  return value;
}

static gen_value pad(rewriting r, const gen_nest *nest, int loop, int amount) {
  gen_builder *b = r.b;
  const int output = nest->input_count, output_dim = position_of(nest, output, loop);
  const int low = gen_chance(b, 25);
  gen_nest padded = *nest;
  for (int i = 0, dim; i <= output; i++)
    if ((dim = position_of(nest, i, loop)) >= 0)
      padded.operands[i] = pad_operand(b, nest->operands[i], dim, low, amount - 1);
  const gen_value value = write_rewritten(r, &padded);
  if (output_dim < 0) return value;
  return extract(b, &value, output_dim, low ? "1" : "0",
                 size_text(b, &nest->operands[output], output_dim));
}

static gen_value pack_operand(gen_builder *b, const gen_value *value, int dim, int size) {
  gen_type type = value->type;
  type.dims[dim].size = (type.dims[dim].size + size - 1) / size;
  type.dims[type.rank++] = (gen_dim){size, false};
  tp_text sizes = {.arena = b->arena};
  for (int i = 0; i < value->type.rank; i++) {
    if (!type.dims[i].is_dynamic) continue;
    const char *extent = gen_dim_of(b, value, i);
    if (i == dim)
      extent = GEN_OP(b, "affine.apply affine_map<(d0) -> (d0 ceildiv %d)>(%s)", size, extent);
    tp_append(&sizes, "%s%s", sizes.length ? ", " : "", extent);
  }
  const char *packed = gen_type_text(b, &type), *padding = padding_value(b, type.element);
  const char *empty = GEN_OP(b, "tensor.empty(%s) : %s", tp_text_string(&sizes), packed);
  return (gen_value){GEN_OP(b,
                            "linalg.pack %s padding_value(%s : %s) inner_dims_pos = [%d] "
                            "inner_tiles = [%d] into %s : %s -> %s",
                            value->name, padding, tp_dtype_name(type.element), dim, size, empty,
                            gen_type_text(b, &value->type), packed),
                     type, NULL};
}

static gen_value pack(rewriting r, const gen_nest *nest, int loop, int size) {
  gen_builder *b = r.b;
  const int output = nest->input_count, output_dim = position_of(nest, output, loop);
  gen_nest packed = *nest;
  packed.is_reduction[packed.loop_count++] = nest->is_reduction[loop];
  for (int i = 0, dim; i <= output; i++) {
    if ((dim = position_of(nest, i, loop)) < 0) continue;
    packed.operands[i] = pack_operand(b, &nest->operands[i], dim, size);
    gen_index_by_loop(b, &packed, &packed.accesses[i], nest->loop_count);
  }
  const gen_value value = write_rewritten(r, &packed);
  if (output_dim < 0) return value;
  gen_value plain = nest->operands[output];
  plain.name = GEN_OP(
      b, "linalg.unpack %s inner_dims_pos = [%d] inner_tiles = [%d] into %s : %s -> %s", value.name,
      output_dim, size, plain.name, gen_type_text(b, &value.type), gen_type_text(b, &plain.type));
  return plain;
}

/* Computes from a constant, and combines the result with the output afterwards. */
static gen_value accumulate_apart(rewriting r, const gen_nest *nest) {
  gen_builder *b = r.b;
  const gen_value *output = &nest->operands[nest->input_count];
  const tp_dtype element = output->type.element;
  const char *type = gen_type_text(b, &output->type), *start = padding_value(b, element);
  const char *op = gen_chance(b, 30)      ? gen_binary_op(b, element)
                   : tp_is_float(element) ? "addf"
                                          : "addi";
  gen_nest apart = *nest;
  apart.operands[nest->input_count].name =
      GEN_OP(b, "linalg.fill ins(%s : %s) outs(%s) -> %s", start, tp_dtype_name(element),
             gen_typed(b, output), type);
  gen_value value = write_rewritten(r, &apart);
  value.name = GEN_OP(b, "arith.%s %s, %s : %s", op, output->name, value.name, type);
  return value;
}

static gen_value write_rewritten(rewriting r, const gen_nest *nest) {
  if (!r.rewrite_count) {
    gen_begin_step(r.b, r.body);
    return gen_write_nest(r.b, nest, true);
  }
  gen_begin_step(r.b, r.rewrites++);
  r.rewrite_count--;
  const int kind = gen_below(r.b, 10), size = gen_between(r.b, 2, 3);
  const int loop = nest->accesses[0].subscripts[gen_below(r.b, nest->accesses[0].rank)].loop;
  if (kind < 4) return write_rewritten(r, nest);
  if (kind < 6) return pack(r, nest, loop, size);
  if (kind < 8) return tile(r, nest, loop, size);
  return kind == 8 ? pad(r, nest, loop, size) : accumulate_apart(r, nest);
}

static const char *write_nest_function(gen_builder *b, const gen_plan *plan, int rewrite_count) {
  gen_choose_style(b, &plan->style);
  gen_begin_step(b, &plan->ops[0]);
  gen_nest nest = {.input_count = gen_between(b, 1, 2)};
  nest.loop_count = gen_between(b, 1, 3);
  const int output = nest.input_count;
  for (int loop = 0; loop < nest.loop_count; loop++) {
    nest.loops[loop] = gen_any_dim(b, 5);
    nest.is_reduction[loop] = !gen_chance(b, 50);
    /* The first input has the first loop, and every loop that the second one lacks. */
    const int absent = gen_below(b, 4);
    for (int i = 0; i < output; i++)
      if (output == 1 || absent != i + 2 || (!i && !loop))
        gen_index_by_loop(b, &nest, &nest.accesses[i], loop);
    if (!nest.is_reduction[loop]) gen_index_by_loop(b, &nest, &nest.accesses[output], loop);
  }
  for (int i = 0; i <= output; i++) {
    gen_permute_access(b, &nest.accesses[i], 40);
    const gen_type type = gen_access_type(
        &nest.accesses[i], i < output ? b->element : gen_result_element(b, b->element));
    nest.operands[i] = gen_argument(b, &type);
  }
  const gen_value result =
      write_rewritten((rewriting){b, &plan->ops[0], plan->schedule, rewrite_count}, &nest);
  return gen_function_text(b, &result, NULL);
}

static const char *const swaps[][2] = {
    {"extsi", "extui"},       {"sitofp", "uitofp"}, {"addi", "subi"},        {"addf", "subf"},
    {"muli", "addi"},         {"mulf", "addf"},     {"maxsi", "maxui"},      {"minsi", "maxsi"},
    {"maximumf", "minimumf"}, {"ori", "andi"},      {"divsi", "divui"},      {"shrsi", "shrui"},
    {"sgt", "sge"},           {"ogt", "oge"},       {"ceildiv", "floordiv"}, {"%in0", "%in1"},
    {"%in0", "%out"},         {"%arg0", "%arg1"},   {"0.0", "1.0"}};

/* Gives the text that would replace the *out_length bytes at `at`, which starts a word, or NULL. */
typedef const char *mutation(gen_builder *b, const char *at, size_t *out_length);

static const char *other_word(gen_builder *b, const char *at, size_t *out_length) {
  (void)b;
  for (size_t i = 0; i < 2 * TP_COUNT(swaps); i++) {
    *out_length = strlen(swaps[i / 2][i % 2]);
    if (strncmp(at, swaps[i / 2][i % 2], *out_length) == 0 && at[*out_length] != ':')
      return swaps[i / 2][1 - i % 2];
  }
  return NULL;
}

static const char *swapped_subscripts(gen_builder *b, const char *at, size_t *out_length) {
  *out_length = strlen("d0, d1");
  if (strcspn(at, ">") != *out_length + 1 || at[0] != 'd' || at[4] != 'd') return NULL;
  return tp_format(b->arena, "d%c, d%c", at[5], at[1]);
}

static const char *swapped_operands(gen_builder *b, const char *at, size_t *out_length) {
  const size_t first = strcspn(at, ", ");
  if (*at != '%' || strncmp(at + first, ", %", 3) != 0) return NULL;
  const size_t second = strcspn(at + first + 2, ", ");
  *out_length = first + 2 + second;
  /* Only of a scalar op: an op on tensors would seldom stay valid. */
  if (strncmp(at + *out_length, " : ", 3) != 0 || at[*out_length + 3] == 't') return NULL;
  return tp_format(b->arena, "%.*s, %.*s", (int)second, at + first + 2, (int)first, at);
}

static const char *moved_number(gen_builder *b, const char *at, size_t *out_length, int step) {
  char *end;
  const long number =
      isdigit((unsigned char)*at) && strchr(" [(", at[-1]) ? strtol(at, &end, 10) : -2;
  if (number + step < 0) return NULL;
  *out_length = (size_t)(end - at);
  return tp_format(b->arena, "%ld", number + step);
}

static const char *next_number(gen_builder *b, const char *at, size_t *out_length) {
  return moved_number(b, at, out_length, 1);
}

static const char *previous_number(gen_builder *b, const char *at, size_t *out_length) {
  return moved_number(b, at, out_length, -1);
}

/* The kind comes first, since numbers far outnumber the other places. */
static const char *mutate(gen_builder *b, const char *text) {
  static mutation *const kinds[] = {other_word,       other_word,         swapped_operands,
                                    swapped_operands, swapped_subscripts, next_number,
                                    previous_number};
  mutation *const change = GEN_PICK(b, kinds);
  const char *body = strchr(text, '\n');
  size_t length;
  int count = 0;
  for (const char *at = body; *at; at++)
    count += !isalnum((unsigned char)at[-1]) && change(b, at, &length);
  int skipped = gen_below(b, count);
  for (const char *at = body; *at; at++) {
    const char *replacement = isalnum((unsigned char)at[-1]) ? NULL : change(b, at, &length);
    if (replacement && !skipped--)
      return tp_format(b->arena, "%.*s%s%s", (int)(at - text), text, replacement, at + length);
  }
  return text;
}

gen_twins gen_write_twins(tp_arena *arena, const gen_plan *plan) {
  gen_builder chooser = gen_begin(arena, &dialect), first = chooser, second = chooser;
  gen_begin_step(&chooser, &plan->style);
  gen_switch_topic(&chooser, GEN_BODY);
  const bool is_any_program = gen_chance(&chooser, 35), is_mutated = gen_chance(&chooser, 45);
  const bool has_buffers = gen_chance(&chooser, 30), is_affine = gen_chance(&chooser, 50);
  gen_twins twins;
  if (has_buffers) {
    const gen_nest_change change = (gen_nest_change)gen_below(&chooser, GEN_NEST_CHANGE_COUNT);
    twins.before = gen_write_memory_function(&first, plan, is_affine, GEN_SAME_NEST);
    twins.after = gen_write_memory_function(&second, plan, is_affine, change);
  } else if (is_any_program) {
    twins.before = twins.after = gen_write_function(&first, plan);
  } else {
    twins.before = write_nest_function(&first, plan, 0);
    twins.after = write_nest_function(&second, plan, GEN_SCHEDULE_STEPS);
  }
  if (!has_buffers && (is_mutated || is_any_program)) twins.after = mutate(&chooser, twins.after);
  twins.arguments = first.argument_types.items;
  twins.argument_count = first.argument_types.count;
  return twins;
}
