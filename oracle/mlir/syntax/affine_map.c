/* The text of an affine map. Subtraction and negation become products with -1, as in MLIR. */
#include "mlir/syntax/affine_map.h"
#include "base/table.h"

#include <string.h>

typedef struct reader {
  tp_arena *arena;
  const tp_source *source;
  size_t at;
  tp_table names;
  unsigned nesting;
  tp_affine_operands *operands; /* NULL unless `%name` stands for a dim. */
} reader;

typedef struct term {
  const tp_affine_expr *expr;
  unsigned depth;
  bool has_dim;
} term;

static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

static bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

size_t tp_skip_blanks(const tp_source *source, size_t offset) {
  const char *text = source->text;
  for (;;) {
    offset += strspn(text + offset, " \t\r\n");
    if (text[offset] != '/' || text[offset + 1] != '/') return offset;
    while (offset < source->size && text[offset] != '\n' && text[offset] != '\r') offset++;
  }
}

static char peek(reader *r) {
  r->at = tp_skip_blanks(r->source, r->at);
  return r->source->text[r->at];
}

/* The name that comes next, not yet consumed. Its length is 0 if there is none. */
static tp_loc peek_name(reader *r) {
  if (!starts_name(peek(r))) return (tp_loc){r->source, r->at, 0};
  const char *name = r->source->text + r->at;
  size_t length = 1;
  while (starts_name(name[length]) || is_digit(name[length]) || name[length] == '$' ||
         name[length] == '.')
    length++;
  return (tp_loc){r->source, r->at, length};
}

static int quoted_length(tp_loc name) {
  return name.length < 64 ? (int)name.length : 64;
}

static _Noreturn void fail_expecting(reader *r, const char *what) {
  tp_raise(r->arena->ctx, TP_INVALID_INPUT, peek_name(r), "expected %s in the affine map", what);
}

static bool accept(reader *r, const char *symbol) {
  peek(r);
  if (strncmp(r->source->text + r->at, symbol, strlen(symbol)) != 0) return false;
  r->at += strlen(symbol);
  return true;
}

static bool accept_word(reader *r, const char *word) {
  return peek_name(r).length == strlen(word) && accept(r, word);
}

static void check_depth(reader *r, unsigned depth) {
  if (depth > TP_AFFINE_MAX_DEPTH)
    tp_raise(r->arena->ctx, TP_INVALID_INPUT, peek_name(r),
             "the affine expression is more than %d operations deep", TP_AFFINE_MAX_DEPTH);
}

static const tp_affine_expr *node(reader *r, tp_affine_expr expr) {
  return TP_COPY_ARRAY(r->arena, tp_affine_expr, &expr, 1);
}

static term constant(reader *r, int64_t value) {
  return (term){.expr = node(r, (tp_affine_expr){.kind = TP_AFFINE_CONSTANT, .value = value})};
}

static term combine(reader *r, tp_affine_kind kind, term left, term right) {
  const unsigned depth = 1 + (left.depth > right.depth ? left.depth : right.depth);
  check_depth(r, depth);
  return (term){node(r, (tp_affine_expr){kind, 0, left.expr, right.expr}), depth,
                left.has_dim || right.has_dim};
}

static term negate(reader *r, term operand) {
  if (operand.expr->kind == TP_AFFINE_CONSTANT) return constant(r, -operand.expr->value);
  return combine(r, TP_AFFINE_MUL, operand, constant(r, -1));
}

static int hex_value(char c) {
  if (is_digit(c)) return c - '0';
  if (c >= 'a' && c <= 'f') return c - 'a' + 10;
  return c >= 'A' && c <= 'F' ? c - 'A' + 10 : 16;
}

static term read_integer(reader *r) {
  const char *text = r->source->text;
  const size_t start = r->at;
  const bool is_hex =
      text[start] == '0' && text[start + 1] == 'x' && hex_value(text[start + 2]) < 16;
  const int base = is_hex ? 16 : 10;
  int64_t value = 0;
  for (r->at += is_hex ? 2 : 0; hex_value(text[r->at]) < base; r->at++)
    if (__builtin_mul_overflow(value, base, &value) ||
        __builtin_add_overflow(value, hex_value(text[r->at]), &value))
      tp_raise(r->arena->ctx, TP_INVALID_INPUT, (tp_loc){r->source, start, r->at + 1 - start},
               "the constant is too large for an index");
  return constant(r, value);
}

static term read_name(reader *r) {
  const tp_loc name = peek_name(r);
  if (name.length == 0) fail_expecting(r, "an expression");
  const char *text = r->source->text + name.offset;
  const tp_affine_expr *expr = tp_table_get(&r->names, text, name.length);
  if (!expr)
    tp_raise(r->arena->ctx, TP_INVALID_INPUT, name, "'%.*s' is not a dim or symbol of this map",
             quoted_length(name), text);
  r->at += name.length;
  return (term){.expr = expr, .has_dim = expr->kind == TP_AFFINE_DIM};
}

/* use ::= `%name` | `symbol(%name)` */
static term read_use(reader *r) {
  const bool is_symbol = accept_word(r, "symbol");
  if (is_symbol && !accept(r, "(")) fail_expecting(r, "'('");
  peek(r);
  const int64_t position = (int64_t)r->operands->read(r->operands, &r->at);
  if (is_symbol && !accept(r, ")")) fail_expecting(r, "')'");
  return (term){.expr = node(r, (tp_affine_expr){.kind = TP_AFFINE_DIM, .value = position})};
}

static term read_sum(reader *r);

/* operand ::= integer | name | `-` operand | `(` sum `)` */
static term read_operand(reader *r) {
  const char c = peek(r);
  if (is_digit(c)) return read_integer(r);
  if (c != '-' && c != '(') return r->operands ? read_use(r) : read_name(r);
  check_depth(r, ++r->nesting);
  r->at++;
  const term inner = c == '-' ? negate(r, read_operand(r)) : read_sum(r);
  if (c == '(' && !accept(r, ")")) fail_expecting(r, "')'");
  r->nesting--;
  return inner;
}

/* product ::= operand ((`*` | `floordiv` | `ceildiv` | `mod`) operand)* */
static term read_product(reader *r) {
  term left = read_operand(r);
  for (;;) {
    peek(r);
    const tp_loc operator_loc = {r->source, r->at, 1};
    const tp_affine_kind kind = accept(r, "*")               ? TP_AFFINE_MUL
                                : accept_word(r, "floordiv") ? TP_AFFINE_FLOORDIV
                                : accept_word(r, "ceildiv")  ? TP_AFFINE_CEILDIV
                                : accept_word(r, "mod")      ? TP_AFFINE_MOD
                                                             : TP_AFFINE_ADD;
    if (kind == TP_AFFINE_ADD) return left;
    const term right = read_operand(r);
    if (right.has_dim && (kind != TP_AFFINE_MUL || left.has_dim))
      tp_raise(r->arena->ctx, TP_INVALID_INPUT, operator_loc, "the expression is not affine: %s",
               kind == TP_AFFINE_MUL ? "both factors depend on dims"
                                     : "the divisor depends on a dim");
    left = combine(r, kind, left, right);
  }
}

/* sum ::= product ((`+` | `-`) product)* */
static term read_sum(reader *r) {
  term left = read_product(r);
  for (;;) {
    if (accept(r, "+"))
      left = combine(r, TP_AFFINE_ADD, left, read_product(r));
    else if (accept(r, "-"))
      left = combine(r, TP_AFFINE_ADD, left, negate(r, read_product(r)));
    else
      return left;
  }
}

/* names ::= (name (`,` name)*)? closer */
static size_t declare_names(reader *r, tp_affine_kind kind, const char *closer) {
  size_t count = 0;
  if (accept(r, closer)) return 0;
  do {
    const tp_loc name = peek_name(r);
    if (name.length == 0) fail_expecting(r, "a name");
    const char *text = r->source->text + name.offset;
    tp_table_entry *entry = tp_table_entry_for(&r->names, text, name.length);
    if (entry->value)
      tp_raise(r->arena->ctx, TP_INVALID_INPUT, name, "'%.*s' is declared twice in this map",
               quoted_length(name), text);
    entry->value = node(r, (tp_affine_expr){.kind = kind, .value = (int64_t)count++});
    r->at += name.length;
  } while (accept(r, ","));
  if (!accept(r, closer)) fail_expecting(r, kind == TP_AFFINE_DIM ? "',' or ')'" : "',' or ']'");
  return count;
}

/* inputs ::= `(` names (`[` names)? */
static tp_affine_map *read_inputs(reader *r) {
  tp_affine_map *map = TP_NEW(r->arena, tp_affine_map);
  if (!accept(r, "(")) fail_expecting(r, "'('");
  map->dim_count = declare_names(r, TP_AFFINE_DIM, ")");
  if (accept(r, "[")) map->symbol_count = declare_names(r, TP_AFFINE_SYMBOL, "]");
  return map;
}

typedef TP_LIST(const tp_affine_expr *) expr_list;

static void read_result(reader *r, expr_list *results) {
  TP_PUSH(r->arena, *results, read_sum(r).expr);
}

/* constraint ::= sum (`>=` | `<=` | `==`) sum */
static void read_constraint(reader *r, expr_list *results) {
  const term left = read_sum(r);
  const bool is_above = accept(r, ">="), is_below = !is_above && accept(r, "<=");
  if (!is_above && !is_below && !accept(r, "==")) fail_expecting(r, "'>=', '<=' or '=='");
  const term excess = combine(r, TP_AFFINE_ADD, left, negate(r, read_sum(r)));
  if (!is_below) TP_PUSH(r->arena, *results, excess.expr);
  if (!is_above) TP_PUSH(r->arena, *results, negate(r, excess).expr);
}

/* inputs `separator` `(` (item (`,` item)*)? `)` */
static const tp_affine_map *read_relation(tp_arena *arena, const tp_source *source, size_t *offset,
                                          const char *separator,
                                          void (*item)(reader *, expr_list *)) {
  reader r = {.arena = arena, .source = source, .at = *offset, .names = {.arena = arena}};
  tp_affine_map *map = read_inputs(&r);
  if (!accept(&r, separator)) fail_expecting(&r, *separator == ':' ? "':'" : "'->'");
  if (!accept(&r, "(")) fail_expecting(&r, "'('");
  expr_list results = {0};
  if (!accept(&r, ")")) {
    do item(&r, &results);
    while (accept(&r, ","));
    if (!accept(&r, ")")) fail_expecting(&r, "an operator, ',' or ')'");
  }
  map->result_count = results.count;
  map->results = results.items;
  *offset = r.at;
  return map;
}

const tp_affine_map *tp_affine_read(tp_arena *arena, const tp_source *source, size_t *offset) {
  return read_relation(arena, source, offset, "->", read_result);
}

const tp_affine_map *tp_affine_read_set(tp_arena *arena, const tp_source *source, size_t *offset) {
  return read_relation(arena, source, offset, ":", read_constraint);
}

const tp_affine_expr *tp_affine_read_expr(tp_arena *arena, const tp_source *source, size_t *offset,
                                          tp_affine_operands *operands) {
  reader r = {.arena = arena, .source = source, .at = *offset, .operands = operands};
  const tp_affine_expr *expr = read_sum(&r).expr;
  *offset = r.at;
  return expr;
}

const tp_affine_map *tp_affine_read_attribute(tp_arena *arena, const tp_source *source,
                                              size_t *offset) {
  reader r = {.arena = arena, .source = source, .at = *offset};
  const bool is_wrapped = accept_word(&r, "affine_map");
  if (is_wrapped && !accept(&r, "<")) fail_expecting(&r, "'<'");
  const tp_affine_map *map = tp_affine_read(arena, source, &r.at);
  if (is_wrapped && !accept(&r, ">")) fail_expecting(&r, "'>'");
  *offset = r.at;
  return map;
}
