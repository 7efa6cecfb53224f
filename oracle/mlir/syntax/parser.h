/* What the custom forms of ops are parsed with. There are no tokens: the parser stands at the next
 * character that is neither a space nor in a comment. Failures raise a located status. */
#ifndef TP_MLIR_SYNTAX_PARSER_H
#define TP_MLIR_SYNTAX_PARSER_H

#include "mlir/syntax/op_table.h"

enum { TP_MAX_NESTING = 200 };

typedef struct tp_parser {
  tp_context *ctx;
  tp_arena *arena;
  const tp_source *source;
  size_t at;
  size_t previous_end; /* Of what was last consumed. */
  unsigned depth;
  int64_t vscale;                 /* Multiplies scalable sizes, unless it is 0. */
  size_t named_results;           /* Of the op being parsed, until it parses a region. */
  unsigned region_depth;          /* Within the current function, whose body counts. */
  bool in_encoding;               /* Bare words and `?` are attributes. */
  const tp_operation *unknown_op; /* The first in the current function. */
  tp_table aliases, types, values;
  TP_LIST(tp_table_entry *) visible; /* The entries of `values` that are in scope. */
} tp_parser;

/* Text (scanner.c). `text` is punctuation or a whole word: "in" does not match `into`. */

static inline bool tp_is_digit(char c) {
  return c >= '0' && c <= '9';
}
static inline bool tp_is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
static inline bool tp_continues_word(char c) {
  return tp_is_letter(c) || tp_is_digit(c) || c == '$' || c == '.';
}
/* -1 if `c` is none. */
static inline int tp_hex_digit(char c) {
  const int letter = (c | 0x20) - 'a';
  return tp_is_digit(c) ? c - '0' : letter >= 0 && letter < 6 ? letter + 10 : -1;
}
static inline char tp_next_char(const tp_parser *p) {
  return p->source->text[p->at];
}
/* Consumes the text before `offset`, and any spaces and comments after it. */
void tp_move_to(tp_parser *p, size_t offset);
/* Of the bare word or the name after `%`, `#`, `!` or `^` that comes next; 0 if there is none. */
size_t tp_word_length(const tp_parser *p);
size_t tp_name_length(const tp_parser *p);
bool tp_peek(const tp_parser *p, const char *text);
bool tp_accept(tp_parser *p, const char *text);
void tp_expect(tp_parser *p, const char *text);
/* For `open item, item close`: `while (tp_list_continues(p, close, count++)) ...` after `open`. */
bool tp_list_continues(tp_parser *p, const char *close, size_t count);
tp_loc tp_here(const tp_parser *p);
/* From `start` to the end of what was last consumed. */
tp_loc tp_since(const tp_parser *p, size_t start);
/* "expected `what`, found ..." */
_Noreturn void tp_expected(const tp_parser *p, const char *what);
const char *tp_parse_word(tp_parser *p);
const char *tp_parse_string(tp_parser *p);
/* `@name` or `@"name"`, without the `@`. */
const char *tp_parse_symbol(tp_parser *p);
/* Skips from an opening bracket of any kind to past its partner, and gives the text between. */
tp_loc tp_skip_group(tp_parser *p);
/* Skips a word, a string, a character, or a group in brackets other than `<>`. */
void tp_skip_token(tp_parser *p);
/* Gives what is within a `loc(...)` that comes next, or else no position. */
tp_loc tp_skip_location(tp_parser *p);
/* Around each rule that can contain itself. */
void tp_nest(tp_parser *p);
void tp_unnest(tp_parser *p);

/* Numbers (parse_number.c) */

int64_t tp_parse_integer(tp_parser *p);
/* `1`, `-2.5 : f32` or `true`. NULL if none comes next. */
const tp_attr *tp_parse_number_attr(tp_parser *p);
/* `<...> : type`, after `dense`. */
void tp_parse_dense(tp_parser *p, tp_attr *attr);
/* The same, after `sparse`. */
void tp_parse_sparse(tp_parser *p, tp_attr *attr);
/* A constant that is written without its type, which is `type`. */
const tp_attr *tp_parse_untyped_constant(tp_parser *p, const tp_type *type);
/* The items of `array<type: 1, 2>`, after `array`. */
void tp_parse_dense_array(tp_parser *p, tp_attr *attr);

/* Types (parse_type.c) */

bool tp_at_type(const tp_parser *p);
const tp_type *tp_parse_type(tp_parser *p);
/* As tp_scalar_type(), made once for each `dtype`. */
const tp_type *tp_parser_scalar_type(tp_parser *p, tp_dtype dtype);
/* `type` or `(type, ...)`, as follows an arrow. */
tp_types tp_parse_result_types(tp_parser *p);
/* `type, ...` */
tp_types tp_parse_types(tp_parser *p);

/* Attributes (parse_attr.c) */

const tp_attr *tp_parse_attr(tp_parser *p);
/* `{name = value, ...}` if one follows. */
void tp_parse_attr_dict(tp_parser *p, tp_operation *op);
/* At `#name` or `!name`: what it stands for, or NULL, consuming nothing, if it is a dialect's. */
const void *tp_parse_alias_use(tp_parser *p);
/* `#name = attribute`, which is also added to `attributes`, or `!name = type`. */
void tp_parse_alias_definition(tp_parser *p, tp_table *attributes);
/* Any `name = value` or `name(value)`, then any `<{...}>`, then attr-dict. */
void tp_parse_properties(tp_parser *p, tp_operation *op);
/* The rest of `<{...}>` after its `<`. */
void tp_parse_property_dict(tp_parser *p, tp_operation *op);
/* `name = value, ...` without braces, as newer printers write properties; or nothing. */
void tp_parse_named_attrs(tp_parser *p, tp_operation *op);
/* `[1, 2]`, stored as the attribute `name`. */
void tp_parse_integers(tp_parser *p, tp_operation *op, const char *name);
/* `<word>` or `#dialect.name<word>`, stored as `name` for tp_attr_word(). */
void tp_parse_enum(tp_parser *p, tp_operation *op, const char *name);
void tp_set_attr(tp_parser *p, tp_operation *op, const char *name, const tp_attr *value);
void tp_set_integer(tp_parser *p, tp_operation *op, const char *name, int64_t value);
void tp_set_integers(tp_parser *p, tp_operation *op, const char *name, const int64_t *values,
                     size_t count);

/* Operands and results (parse_value.c) */

/* `%name`, as text. */
tp_loc tp_parse_value_name(tp_parser *p);
/* `%name`, which must be in scope. */
const tp_ssa *tp_parse_use(tp_parser *p);
/* As tp_parse_use(), and appends it to the operands. */
const tp_ssa *tp_parse_operand(tp_parser *p, tp_operation *op);
/* `%a, %b`, or nothing. These three give how many operands they appended. */
size_t tp_parse_operands(tp_parser *p, tp_operation *op);
/* `[%a, %b]` for the brackets "[]"; likewise "()" and "{}". */
size_t tp_parse_operand_list(tp_parser *p, tp_operation *op, const char *brackets);
/* `%a, %b : type, type`, or nothing. */
size_t tp_parse_typed_operands(tp_parser *p, tp_operation *op);
/* `keyword(operands : types)`, if it follows. Gives how many. */
size_t tp_parse_operand_group(tp_parser *p, tp_operation *op, const char *keyword);
/* `[%a, 4]`: appends the operands, and stores the list as `name` with TP_DYNAMIC in their places.
 * Gives the length of the list. */
size_t tp_parse_mixed_list(tp_parser *p, tp_operation *op, const char *name, const char *brackets);
/* Parses a type, which must be that of `value`. */
const tp_type *tp_parse_type_of(tp_parser *p, const tp_ssa *value);
void tp_check_use(tp_parser *p, const tp_ssa *value, const tp_type *written, tp_loc loc);
void tp_add_result(tp_parser *p, tp_operation *op, const tp_type *type);
void tp_add_results(tp_parser *p, tp_operation *op, tp_types types);
/* `(type, ...) -> results`: checks all the operands and adds the results. */
void tp_parse_functional_type(tp_parser *p, tp_operation *op);
/* `%name`, for a region that follows. The caller may set the type later, before the region. */
tp_ssa *tp_parse_argument(tp_parser *p, const tp_type *type);
/* `(%a: type, ...)` */
tp_ssa_list tp_parse_typed_arguments(tp_parser *p);
/* Brings `count` values into scope under the name at `name`, until tp_close_scope() is called with
 * an earlier p->visible.count. */
void tp_define_values(tp_parser *p, tp_loc name, const tp_ssa *const *values, size_t count);
void tp_close_scope(tp_parser *p, size_t visible_count);

/* Regions and ops (parse_op.c) */

/* `{ ... }`, appended to the op's regions. Its arguments are `arguments`, or where that is NULL,
 * those of its `^bb0(...):` label. */
void tp_parse_region(tp_parser *p, tp_operation *op, const tp_ssa_list *arguments);
/* The same, into `region`, which keeps what was read if parsing fails. */
void tp_parse_block(tp_parser *p, tp_region *region, const tp_ssa_list *arguments);
/* One op in either form, with any `%name =` before it. */
const tp_operation *tp_parse_operation(tp_parser *p);
/* Skips the rest of an op whose syntax is unknown: up to the line that starts the next op. */
void tp_skip_operation(tp_parser *p);
/* `^label`, appended to the op's successors. */
void tp_parse_successor(tp_parser *p, tp_operation *op);

/* After the name of a global's op (parse_global.c): adds it to `globals`, unless it cannot be read.
 * Consumes nothing. */
void tp_note_global(tp_parser *p, const tp_operation *op, bool is_generic, tp_table *globals);

/* The custom form of most terminators: `attr-dict (%a, %b : type, type)?` */
void tp_parse_yield(tp_parser *p, tp_operation *op);

#endif
