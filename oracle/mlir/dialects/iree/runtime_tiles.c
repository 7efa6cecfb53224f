/* Tile sizes that VMVX asks the runtime for. They depend on the CPU and on the matmul's types, so
 * M0, N0 and K0 for each of those are inputs of both functions. */
#include "base/text.h"
#include "mlir/dialects/iree/encodings.h"
#include "mlir/lower/surroundings.h"
#include "mlir/syntax/canonical.h"
#include "mlir/syntax/parser.h"
#include "mlir/syntax/tokens.h"

#include <string.h>

/* As in IREE's exported_bits.h, where both count from 1. */
static const char *const operations[] = {"[f32,f32,f32]", "[i8,i8,i32]",     "[f16,f16,f32]",
                                         "[f16,f16,f16]", "[bf16,bf16,f32]", "[bf16,bf16,bf16]"};
static const char *const axes_of_roles[] = {"MK", "NK", "MN"};
enum { OPERATION_STEP = 0x100 };

/* NULL if the flags name no known matmul. */
static const tp_expr *size_for_flags(tp_lowering *l, int64_t flags, size_t position) {
  const uint64_t operation = (uint64_t)(flags / OPERATION_STEP - 1),
                 role = (uint64_t)(flags % OPERATION_STEP - 1);
  if (operation >= TP_COUNT(operations) || role >= TP_COUNT(axes_of_roles)) return NULL;
  const char *name =
      tp_format(l->arena, "%c0 - 1 for %s", axes_of_roles[role][position], operations[operation]);
  const tp_tensor *input = tp_outside_input(l, name, name, tp_scalar_type(l->arena, TP_I8));
  tp_note_assumption(l->function, "a tile size that the runtime chooses is from 1 to 256");
  return tp_add(l->core, tp_convert(l->core, TP_OP_CASTU, TP_INDEX, tp_read(l->core, input, NULL)),
                tp_index(l->core, 1));
}

/* A resolved encoding holds the one that it came from, so this reads the text. */
static int64_t flags_for(tp_arena *arena, const tp_attr *encoding) {
  const char *text = tp_canonical_span(arena, encoding->loc),
             *role = tp_target_setting(arena, text, "operand_index"),
             *types = strstr(text, "element_types");
  if (!role || !tp_lists_word("0 1 2", role) || !types || !strchr(types, '[')) return 0;
  tp_text list = {.arena = arena};
  for (tp_token token = tp_token_at(strchr(types, '[')); *token.start;
       token = tp_token_at(token.end)) {
    tp_append(&list, "%.*s", (int)tp_token_length(token), token.start);
    if (tp_token_is(token, "]")) break;
  }
  for (size_t i = 0; i < TP_COUNT(operations); i++)
    if (strcmp(operations[i], tp_text_string(&list)) == 0)
      return (int64_t)(i + 1) * OPERATION_STEP + (*role - '0' + 1);
  return 0;
}

const tp_expr *tp_runtime_tile_size(tp_lowering *l, const tp_attr *encoding, size_t position) {
  return size_for_flags(l, flags_for(l->arena, encoding), position);
}

void tp_answer_tile_query(tp_lowering *l, const tp_operation *op, int64_t flags) {
  for (size_t i = 0; i < 2; i++) {
    const tp_expr *size = size_for_flags(l, flags, i);
    if (!size || op->results.count != 2)
      tp_op_unsupported(l->ctx, op, "it is supported only for the two tile sizes of a matmul");
    tp_set_scalar_result(l, op, i, size);
  }
}

/* `attr-dict type -> types` */
static void parse_query(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  tp_set_attr(p, op, "tensor_type", tp_parse_attr(p));
  tp_expect(p, "->");
  tp_add_results(p, op, tp_parse_types(p));
}

static void lower_query(tp_lowering *l, const tp_operation *op) {
  const tp_attr *encoding = tp_get_attr(l->ctx, op, "tensor_type", TP_ATTR_TYPE)->type->encoding;
  tp_answer_tile_query(l, op, encoding ? flags_for(l->arena, encoding) : 0);
}

const tp_op_def tp_tile_query_ops[] = {
    {"iree_codegen.query_tile_sizes", parse_query, lower_query, .properties = "tensor_type"},
    {0},
};
