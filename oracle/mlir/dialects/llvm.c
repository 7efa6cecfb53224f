/* Inline assembly: the blend that MLIR's x86 lowering of a transpose emits, and straight-line code
 * on AArch64's vector registers. */
#include "base/lines.h"
#include "mlir/dialects/neon.h"
#include "mlir/dialects/vector/vectors.h"
#include "mlir/lower/opaque.h"

#include <stdlib.h>
#include <string.h>

/* (`asm_dialect =` word)? "text", "constraints" operands : function-type */
static void parse_asm(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "asm_dialect")) {
    tp_expect(p, "=");
    tp_set_integer(p, op, "asm_dialect", strcmp(tp_parse_word(p), "intel") == 0);
  }
  if (!tp_peek(p, "\"")) tp_op_unsupported(p->ctx, op, "it is not supported with these options");
  static const char *const names[] = {"asm_string", "constraints"};
  for (size_t i = 0; i < TP_COUNT(names); i++) {
    if (i) tp_expect(p, ",");
    tp_set_attr(p, op, names[i], tp_parse_attr(p));
  }
  tp_parse_operands(p, op);
  tp_expect(p, ":");
  tp_parse_functional_type(p, op);
}

/* x86 */

static bool is_intel(const tp_attr *dialect) {
  if (dialect && dialect->kind == TP_ATTR_INTEGER) return dialect->number.integer == 1;
  return dialect && dialect->text && strstr(dialect->text, "intel");
}

/* The immediate of `vblendps` in Intel's order of operands, or -1 for any other assembly. */
static long blend_mask(tp_lowering *l, const tp_operation *op) {
  static const char start[] = "vblendps $0, $1, $2, 0x";
  const char *text = tp_get_attr(l->ctx, op, "asm_string", TP_ATTR_STRING)->text;
  if (!is_intel(tp_find_attr(&op->attrs, "asm_dialect")) || !tp_starts_with(text, start) ||
      strcmp(tp_get_attr(l->ctx, op, "constraints", TP_ATTR_STRING)->text, "=x,x,x") != 0)
    return -1;
  char *end;
  const long mask = strtol(text + strlen(start), &end, 16);
  return *end || mask > UINT8_MAX ? -1 : mask;
}

/* A set bit takes that lane from the second operand. */
static void lower_blend(tp_lowering *l, const tp_operation *op, long mask) {
  enum { LANES = 8 };
  const tp_type *type = op->results.count == 1 ? tp_result_type(l, op, 0) : NULL;
  if (op->operands.count != 2 || !type || type->kind != TP_TYPE_VECTOR || type->dtype != TP_F32 ||
      type->rank != 1 || type->shape[0] != LANES)
    tp_op_unsupported(l->ctx, op, "vblendps is supported on eight lanes only");
  tp_operation shuffle = {op->name, tp_find_op("vector.shuffle"), op->loc, .operands = op->operands,
                          .results = op->results};
  tp_attr picks = {TP_ATTR_ARRAY, .loc = op->loc}, lanes[LANES];
  for (int64_t i = 0; i < LANES; i++) {
    lanes[i] = (tp_attr){TP_ATTR_INTEGER, .number.integer = mask >> i & 1 ? i + LANES : i};
    TP_PUSH(l->arena, picks.items, &lanes[i]);
  }
  for (size_t i = 0; i < 2; i++) tp_check_same_type(l, op, tp_operand_type(l, op, i), type);
  TP_PUSH(l->arena, shuffle.attrs, (tp_named_attr){"mask", &picks});
  shuffle.def->lower(l, &shuffle);
}

/* AArch64 */

enum { REGISTER_COUNT = 32 };

/* What one constraint stands for, or a register that the text names. */
typedef struct slot {
  tp_register contents;
  const tp_tensor *given; /* The input that it starts with, or NULL. */
  struct slot *tied;      /* The output whose register an input is. */
  bool is_writable, is_early_clobber;
} slot;

typedef struct {
  tp_lowering *l;
  const tp_operation *op;
  slot named[REGISTER_COUNT];
  slot numbered[2 * REGISTER_COUNT]; /* The outputs come first. */
  size_t count, output_count;
} machine;

static _Noreturn void refuse_text(const machine *m, const char *what, const char *text) {
  tp_op_unsupported(m->l->ctx, m->op, "the %s `%.*s` is not supported", what,
                    (int)strcspn(text, strcmp(what, "constraint") == 0 ? "," : "\n;"), text);
}

/* Advances *at past the digits. SIZE_MAX if there are none. */
static size_t read_number(const char **at) {
  if (!tp_is_digit(**at)) return SIZE_MAX;
  return (size_t)strtoul(*at, (char **)at, 10);
}

static bool accept(const char **at, const char *text) {
  const bool is_next = tp_starts_with(*at, text);
  if (is_next) *at += strlen(text);
  return is_next;
}

static bool read_input(machine *m, const char **at, slot *input) {
  const size_t position = m->count - m->output_count;
  const bool is_free = accept(at, "w");
  const size_t output = is_free ? SIZE_MAX : read_number(at);
  if (!is_free && (output >= m->output_count || m->numbered[output].given)) return false;
  const tp_type *type = tp_operand_type(m->l, m->op, position);
  if (!tp_fits_register(type))
    tp_op_unsupported(m->l->ctx, m->op, "an operand of type %s is not supported", type->spelling);
  if (!is_free) input = input->tied = &m->numbered[output];
  input->given = tp_operand(m->l, m->op, position);
  input->contents = tp_register_of(m->l->core, input->given);
  return true;
}

/* `=w` or `=&w` for each output, then `w` or an output's number for each input, then `~{v7}`. */
static bool read_constraint(machine *m, const char **at) {
  if (accept(at, "~{v")) {
    const size_t number = read_number(at);
    if (number < REGISTER_COUNT) m->named[number].is_writable = true;
    return number < REGISTER_COUNT && accept(at, "}");
  }
  if (m->count == TP_COUNT(m->numbered)) return false;
  slot *next = &m->numbered[m->count];
  bool is_known;
  if (accept(at, "=")) {
    next->is_writable = true;
    next->is_early_clobber = accept(at, "&");
    is_known = m->output_count++ == m->count && accept(at, "w");
  } else {
    is_known = read_input(m, at, next);
  }
  m->count++;
  return is_known;
}

static const char *skip_blanks(const char *at) {
  return at + strspn(at, " \t\r");
}

/* `$1.4s`, `v7.h[2]` or `$1.4b[0]`. NULL for anything else. */
static slot *read_register(machine *m, const char **at, tp_neon_operand *out) {
  static const char widths[] = "bhsd";
  const bool is_named = accept(at, "v");
  const size_t number = is_named || accept(at, "$") ? read_number(at) : SIZE_MAX;
  if (number >= (is_named ? REGISTER_COUNT : m->count) || !accept(at, ".")) return NULL;
  slot *found = is_named ? &m->named[number] : &m->numbered[number];
  if (found->tied) found = found->tied;
  const size_t lanes = tp_is_digit(**at) ? read_number(at) : 1;
  const char *width = **at ? strchr(widths, *(*at)++) : NULL;
  const bool has_index = accept(at, "[");
  const size_t index = has_index ? read_number(at) : 0;
  if (!width || !lanes || lanes > TP_REGISTER_BYTES || index >= TP_REGISTER_BYTES ||
      (has_index && !accept(at, "]")))
    return NULL;
  *out = (tp_neon_operand){&found->contents, (unsigned)lanes, 1U << (width - widths), has_index,
                           (unsigned)index};
  return found;
}

/* Unless an output is marked `&`, LLVM may give it the register of an input: of any if it starts
 * with no value, and otherwise of one that has the same. */
static void spoil_shared_inputs(machine *m, const slot *output) {
  for (size_t i = m->output_count; !output->is_early_clobber && i < m->count; i++) {
    slot *input = &m->numbered[i];
    if (!input->tied && (!output->given || output->given == input->given))
      input->contents = (tp_register){0};
  }
}

/* Gives the end of the statement. */
static const char *run_statement(machine *m, const char *start) {
  const char *at = start;
  while (tp_is_letter(*at) || tp_is_digit(*at)) at++;
  const char *mnemonic = tp_strndup(m->l->arena, start, (size_t)(at - start));
  tp_neon_operand operands[TP_MAX_NEON_OPERANDS];
  slot *slots[TP_MAX_NEON_OPERANDS];
  size_t count = 0;
  do {
    at = skip_blanks(at);
    slots[count] = read_register(m, &at, &operands[count]);
    if (!slots[count++]) refuse_text(m, "instruction", start);
    at = skip_blanks(at);
  } while (count < TP_COUNT(operands) && accept(&at, ","));
  const bool has_ended = !*at || strchr("\n;", *at) || tp_starts_with(at, "//");
  if (!has_ended || !tp_execute_neon(m->l->core, mnemonic, operands, count))
    refuse_text(m, "instruction", start);
  tp_require(m->l->function, tp_bool(m->l->core, slots[0]->is_writable),
             "inline assembly writes a register that is neither an output nor clobbered");
  for (size_t i = 0; i < m->output_count; i++)
    if (slots[0] == &m->numbered[i]) spoil_shared_inputs(m, slots[0]);
  return at;
}

static void set_from_register(tp_lowering *l, const tp_operation *op, const slot *from) {
  const tp_type *type = tp_result_type(l, op, 0);
  if (!tp_fits_register(type) || type->rank > 1)
    tp_op_unsupported(l->ctx, op, "a result of type %s is not supported", type->spelling);
  tp_set_result(l, op, 0, tp_register_as(l->core, &from->contents, type));
}

/* Several outputs come as a struct. The machine is bound to the op, for those that take it apart.
 */
static void lower_neon(tp_lowering *l, const tp_operation *op) {
  machine *m = TP_NEW(l->arena, machine);
  m->l = l;
  m->op = op;
  for (const char *at = tp_get_attr(l->ctx, op, "constraints", TP_ATTR_STRING)->text; *at;) {
    const char *start = at;
    if (!read_constraint(m, &at) || (*at && !accept(&at, ","))) refuse_text(m, "constraint", start);
  }
  tp_check_operand_count(l, op, m->count - m->output_count);
  if (!m->output_count) tp_op_unsupported(l->ctx, op, "it is not supported without an output");
  for (const char *at = tp_get_attr(l->ctx, op, "asm_string", TP_ATTR_STRING)->text; *at;) {
    if (accept(&at, "//"))
      at += strcspn(at, "\n");
    else
      at = strchr(" \t\r\n;", *at) ? at + 1 : run_statement(m, at);
  }
  if (m->output_count == 1) set_from_register(l, op, m->numbered);
  tp_table_entry_at(&l->bindings, op)->value = m;
}

static void lower_asm(tp_lowering *l, const tp_operation *op) {
  const long mask = blend_mask(l, op);
  if (mask >= 0)
    lower_blend(l, op, mask);
  else
    lower_neon(l, op);
}

/* `%struct[position] attr-dict : type`. The result's type is that member of the struct's. */
static void parse_extract(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  tp_parse_integers(p, op, "position");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parser members = *p;
  tp_parse_type_of(p, source);
  const tp_integers position = tp_get_integers(p->arena, op, "position");
  if (position.count != 1 || !tp_accept(&members, "!llvm.struct") || !tp_accept(&members, "<") ||
      !tp_accept(&members, "("))
    tp_op_unsupported(p->ctx, op, "it is supported only on a struct of vectors and scalars");
  for (int64_t i = 0;; i++) {
    if (!tp_at_type(&members))
      tp_op_unsupported(p->ctx, op, "it is supported only on a struct of vectors and scalars");
    const tp_type *member = tp_parse_type(&members);
    if (i == position.items[0]) {
      tp_add_result(p, op, member);
      break;
    }
    tp_expect(&members, ",");
  }
  p->types = members.types;
}

static bool takes_other_struct(const tp_operation *op) {
  return !op->operands.count || !tp_made_by(op->operands.items[0], "llvm.inline_asm");
}

static void lower_extract(tp_lowering *l, const tp_operation *op) {
  const tp_operation *producer = op->operands.items[0]->producer;
  const machine *m = producer ? tp_table_get_at(&l->bindings, producer) : NULL;
  if (!m) {
    tp_opaque_op.lower(l, op);
    return;
  }
  const tp_integers position = tp_get_integers(l->arena, op, "position");
  if (position.count != 1 || (uint64_t)position.items[0] >= m->output_count)
    tp_op_invalid(l->ctx, op, "the struct has no such member");
  set_from_register(l, op, &m->numbered[position.items[0]]);
}

const tp_op_def tp_llvm_ops[] = {
    {"llvm.inline_asm", parse_asm, lower_asm, .is_variadic = true, .takes_any_types = true,
     .properties = "asm_string constraints asm_dialect tail_call_kind"},
    {"llvm.extractvalue", parse_extract, lower_extract, .operands = 1, .takes_any_types = true,
     .lacks_model = takes_other_struct, .properties = "position"},
    {0},
};
