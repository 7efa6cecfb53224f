/* The levels above a function's body: chunks, aliases, modules, signatures and resources. */
#include "base/text.h"
#include "mlir/dialects/iree/counts.h"
#include "mlir/dialects/iree/iree.h"
#include "mlir/lower/lower.h"
#include "mlir/syntax/module.h"
#include "mlir/syntax/parser.h"
#include "mlir/syntax/tokens.h"

#include <string.h>

typedef struct {
  tp_parser parser;
  tp_module *module;
  size_t chunk;
  bool is_nested;
} file_parser;

static tp_symbols *new_symbols(tp_arena *arena, const tp_symbols *outer) {
  tp_symbols *symbols = TP_NEW(arena, tp_symbols);
  *symbols = (tp_symbols){.outer = outer,
                          .funcs.arena = arena,
                          .others.arena = arena,
                          .globals.arena = arena,
                          .resources.arena = arena,
                          .aliases.arena = arena};
  return symbols;
}

typedef struct {
  tp_parser *parser;
  tp_region *region;
  const tp_ssa_list *arguments;
} body_attempt;

static void attempt_body(void *argument) {
  const body_attempt *attempt = argument;
  tp_parse_block(attempt->parser, attempt->region, attempt->arguments);
}

/* What cannot be read costs only this function. After an unknown op, whose end was a guess, that
 * holds for what looks like an error too. */
static void parse_body(tp_parser *p, tp_func *func, const tp_ssa_list *arguments) {
  const size_t start = p->at;
  const unsigned depth = p->depth;
  body_attempt attempt = {p, TP_NEW(p->arena, tp_region), arguments};
  func->body = attempt.region;
  p->unknown_op = NULL;
  p->region_depth = 0;
  const tp_status status = tp_protect(p->ctx, attempt_body, &attempt);
  if (status != TP_UNSUPPORTED && !(status == TP_INVALID_INPUT && p->unknown_op))
    tp_propagate(p->ctx, status);

  if (p->unknown_op) {
    func->unsupported = tp_format(p->arena, "%s is not supported", p->unknown_op->name);
    func->unsupported_loc = p->unknown_op->loc;
  } else if (status != TP_OK) {
    const tp_diagnostic *cause = &p->ctx->diagnostic;
    const size_t line_start = cause->line ? p->source->line_starts[cause->line - 1] : start;
    func->unsupported = tp_strdup(p->arena, cause->message);
    func->unsupported_loc = (tp_loc){p->source, line_start + cause->column - !!cause->column, 1};
  }
  if (status != TP_OK) {
    tp_close_scope(p, 0);
    p->depth = depth;
    tp_move_to(p, start);
    tp_skip_group(p);
  }
}

/* IREE writes a result that reuses an argument's storage as `%name` or `%name as type`. */
static const tp_type *parse_result_type(tp_parser *p, const tp_ssa_list *arguments) {
  if (!tp_peek(p, "%")) return tp_parse_type(p);
  const tp_ssa *tied = tp_parse_argument(p, NULL);
  if (tp_accept(p, "as")) return tp_parse_type(p);
  for (size_t i = 0; i < arguments->count; i++)
    if (strcmp(arguments->items[i]->name, tied->name) == 0) return arguments->items[i]->type;
  tp_raise(p->ctx, TP_INVALID_INPUT, tied->loc, "%s is not an argument", tied->name);
}

static bool at_named_arguments(tp_parser ahead) {
  return tp_accept(&ahead, "(") && (tp_peek(&ahead, "%") || tp_peek(&ahead, ")"));
}

/* function ::= visibility? symbol `(` arguments `)` (`->` results)? (`attributes` dict)? body? */
static void parse_custom_func(tp_parser *p, tp_operation *op, tp_func *func) {
  func->is_private = tp_accept(p, "private") || tp_accept(p, "nested");
  if (!func->is_private) tp_accept(p, "public");
  func->name = tp_parse_symbol(p);
  if (!tp_peek(p, "(")) tp_expected(p, "`(`");
  tp_ssa_list arguments = {0};
  const bool is_declaration = !at_named_arguments(*p);
  if (is_declaration)
    tp_skip_group(p);
  else
    arguments = tp_parse_typed_arguments(p);

  if (tp_accept(p, "->")) {
    if (!tp_accept(p, "(")) {
      do TP_PUSH(p->arena, func->result_types, parse_result_type(p, &arguments));
      while (tp_accept(p, ",")); /* util.func needs no parentheses. */
    } else {
      while (tp_list_continues(p, ")", func->result_types.count)) {
        TP_PUSH(p->arena, func->result_types, parse_result_type(p, &arguments));
        if (tp_peek(p, "{")) tp_parse_attr(p);
      }
    }
  }
  if (tp_accept(p, "attributes")) tp_parse_attr_dict(p, op);
  if (tp_peek(p, "{") && !tp_peek(p, "{-#")) parse_body(p, func, &arguments);
}

/* The generic form of a module or a function, before and after its one region. */
static void parse_generic_start(tp_parser *p, tp_operation *op) {
  tp_expect(p, "(");
  tp_expect(p, ")");
  if (tp_accept(p, "<")) {
    tp_parse_attr_dict(p, op);
    tp_expect(p, ">");
  }
  tp_expect(p, "(");
}

static void parse_generic_end(tp_parser *p, tp_operation *op) {
  tp_expect(p, ")");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_functional_type(p, op);
}

static void parse_generic_func(tp_parser *p, tp_operation *op, tp_func *func) {
  parse_generic_start(p, op);
  parse_body(p, func, NULL);
  parse_generic_end(p, op);
  func->name = tp_get_attr(p->ctx, op, "sym_name", TP_ATTR_STRING)->text;
  func->is_private =
      tp_has_attr(op, "sym_visibility") &&
      strcmp(tp_get_attr(p->ctx, op, "sym_visibility", TP_ATTR_STRING)->text, "public") != 0;
  const tp_type *type = tp_get_attr(p->ctx, op, "function_type", TP_ATTR_TYPE)->type;
  func->result_types = type->results;

  const tp_ssa_list *arguments = &func->body->arguments;
  if (func->unsupported) return;
  if (func->body->ops.count == 0 && arguments->count == 0) {
    func->body = NULL;
    return;
  }
  if (type->kind != TP_TYPE_FUNCTION || type->inputs.count != arguments->count)
    tp_op_invalid(p->ctx, op, "its type does not have the %zu arguments of its body",
                  arguments->count);
  const tp_attr *attrs = tp_find_attr(&op->attrs, "arg_attrs");
  for (size_t i = 0; i < arguments->count; i++) {
    tp_check_use(p, arguments->items[i], type->inputs.items[i], arguments->items[i]->loc);
    if (attrs && i < attrs->items.count)
      ((tp_ssa *)arguments->items[i])->attrs = attrs->items.items[i];
  }
}

static tp_func *new_func(const file_parser *file, const tp_symbols *symbols, tp_loc loc) {
  tp_func *func = TP_NEW(file->parser.arena, tp_func);
  *func = (tp_func){.lower = tp_lower_funcs,
                    .module = file->module,
                    .loc = loc,
                    .chunk = file->chunk,
                    .is_nested = file->is_nested,
                    .symbols = symbols};
  return func;
}

static void parse_func(file_parser *file, tp_symbols *symbols, tp_operation *op, bool is_generic) {
  tp_parser *p = &file->parser;
  tp_func *func = new_func(file, symbols, op->loc);
  if (is_generic)
    parse_generic_func(p, op, func);
  else
    parse_custom_func(p, op, func);
  func->text = tp_since(p, op->loc.offset);
  func->is_private |= func->is_nested;
  tp_unwrap_buffer_views(p->arena, func, &op->attrs);
  tp_find_wide_constants(func);
  tp_find_kernel_calls(func);
  tp_table_entry *entry = tp_table_entry_for(&symbols->funcs, func->name, strlen(func->name));
  if (entry->value)
    tp_raise(p->ctx, TP_INVALID_INPUT, op->loc, "@%s is already defined, on line %zu", func->name,
             tp_loc_line(((const tp_func *)entry->value)->loc));
  entry->value = func;
  func->attrs = op->attrs;
  if (!func->body) return;
  TP_PUSH(p->arena, file->module->funcs, func);
  TP_PUSH(p->arena, symbols->bodies, func);
}

/* initializer ::= (`attributes` dict)? body */
static void parse_initializer(file_parser *file, tp_symbols *symbols, tp_operation *op,
                              bool is_generic) {
  tp_parser *p = &file->parser;
  tp_func *func = new_func(file, symbols, op->loc);
  func->name = "initializer";
  if (is_generic)
    parse_generic_start(p, op);
  else if (tp_accept(p, "attributes"))
    tp_parse_attr_dict(p, op);
  parse_body(p, func, NULL);
  if (is_generic) parse_generic_end(p, op);
  func->text = tp_since(p, op->loc.offset);
  TP_PUSH(p->arena, symbols->initializers, func);
}

static void parse_member(file_parser *file, tp_symbols *symbols);

static void note_other(tp_symbols *symbols, const char *name) {
  tp_table_entry_for(&symbols->others, name, strlen(name))->value = name;
}

static void parse_module(file_parser *file, tp_symbols *outer, tp_operation *op, bool is_generic) {
  tp_parser *p = &file->parser;
  tp_symbols *symbols = new_symbols(p->arena, outer);
  if (is_generic) {
    parse_generic_start(p, op);
  } else {
    if (tp_peek(p, "@")) symbols->name = tp_parse_symbol(p);
    if (tp_accept(p, "attributes")) tp_parse_attr_dict(p, op);
  }
  tp_nest(p);
  tp_expect(p, "{");
  if (tp_peek(p, "^")) {
    tp_skip_token(p);
    tp_expect(p, ":");
  }
  while (!tp_accept(p, "}")) parse_member(file, symbols);
  tp_unnest(p);
  if (is_generic) parse_generic_end(p, op);
  symbols->attrs = TP_COPY_ARRAY(p->arena, tp_attrs, &op->attrs, 1);
  if (tp_has_attr(op, "sym_name"))
    symbols->name = tp_get_attr(p->ctx, op, "sym_name", TP_ATTR_STRING)->text;
  if (symbols->name) note_other(outer, symbols->name);
}

/* The name that an op of unknown syntax defines. `text` is all of the op. */
static const char *symbol_in(tp_arena *arena, tp_loc text) {
  const bool is_generic = text.source->text[text.offset] == '"';
  size_t depth = 0;
  for (TP_EACH_TOKEN(token, text)) {
    if (*token.start == '(') depth++;
    if (*token.start == ')') depth--;
    if (depth || (is_generic ? !tp_token_is(token, "sym_name") : *token.start != '@')) continue;
    const tp_token name =
        tp_token_content(is_generic ? tp_token_at(tp_token_at(token.end).end) : token);
    return tp_strndup(arena, name.start, tp_token_length(name));
  }
  return "";
}

static bool is_function_op(tp_token token) {
  static const char suffix[] = ".func";
  const tp_token name = tp_token_content(token);
  return !strchr("@%#!", *token.start) && tp_token_length(name) >= sizeof suffix &&
         tp_token_is((tp_token){name.end - strlen(suffix), name.end}, suffix);
}

/* A body has a value, a block or a return in braces, and a list of attributes has none. */
static bool has_body(tp_loc text) {
  bool is_in_braces = false;
  size_t depth = 0;
  const bool is_generic = text.source->text[text.offset] == '"';
  for (TP_EACH_TOKEN(token, text)) {
    if (*token.start == '(') depth++;
    if (*token.start == ')') depth--;
    is_in_braces |= *token.start == '{' && (is_generic || !depth);
    const tp_token name = tp_token_content(token);
    const char *dot = memchr(name.start, '.', tp_token_length(name));
    const tp_token last = {dot ? dot + 1 : name.end, name.end};
    const bool returns = tp_token_is(last, "return") || tp_token_is(last, "Return");
    if (is_in_braces && (strchr("%^", *token.start) || returns)) return true;
  }
  return false;
}

static void note_foreign_func(file_parser *file, const tp_symbols *symbols, const tp_operation *op,
                              tp_loc text) {
  tp_arena *arena = file->parser.arena;
  tp_func *func = new_func(file, symbols, op->loc);
  func->name = symbol_in(arena, text);
  func->text = text;
  func->is_private = func->is_nested;
  func->body = TP_NEW(arena, tp_region);
  func->unsupported = tp_format(arena, "%s is not supported", op->name);
  func->unsupported_loc = op->loc;
  TP_PUSH(arena, file->module->funcs, func);
}

/* `as("name")`, or `function_ref = @other, sym_name = "name"`. */
static bool renames_export(tp_token token) {
  if (tp_token_is(token, "as")) return token.end[0] == '(' && token.end[1] == '"';
  if (!tp_token_is(token, "function_ref")) return false;
  tp_token later[6] = {tp_token_at(token.end)};
  for (size_t i = 1; i < TP_COUNT(later); i++) later[i] = tp_token_at(later[i - 1].end);
  const tp_token function = tp_token_content(later[1]), name = tp_token_content(later[5]);
  return tp_token_length(function) != tp_token_length(name) ||
         memcmp(function.start, name.start, tp_token_length(name)) != 0;
}

/* Reads the modules and functions within an op of any syntax, such as an executable. The parser
 * stands after that op, and is left there. */
static void parse_nested(file_parser *file, const tp_symbols *outer, tp_loc text) {
  tp_parser *p = &file->parser;
  tp_symbols *symbols = NULL;
  const bool was_nested = file->is_nested;
  file->is_nested = true;
  tp_nest(p);
  char previous = '\0';
  bool renames_exports = false;
  for (TP_EACH_TOKEN(token, text)) {
    const char next = *tp_token_at(token.end).start;
    const bool is_module = tp_token_is(tp_token_content(token), "builtin.module") ||
                           (tp_token_is(token, "module") && next != '=');
    const bool may_start_op = previous && !strchr("=[<,(", previous);
    previous = *token.start;
    renames_exports |= renames_export(token);
    if (!may_start_op || !(is_module || is_function_op(token))) continue;
    if (!symbols) {
      symbols = new_symbols(p->arena, outer);
      symbols->name = symbol_in(p->arena, text);
    }
    tp_move_to(p, (size_t)(token.start - p->source->text));
    parse_member(file, symbols);
    token.end = p->source->text + p->previous_end;
  }
  tp_unnest(p);
  if (symbols) symbols->renames_exports = renames_exports;
  file->is_nested = was_nested;
  tp_move_to(p, text.offset + text.length);
}

static void parse_member(file_parser *file, tp_symbols *symbols) {
  tp_parser *p = &file->parser;
  const size_t start = p->at;
  if (tp_peek(p, "%")) {
    tp_parse_value_name(p);
    tp_skip_operation(p);
    return;
  }
  const bool is_generic = tp_peek(p, "\"");
  if (!is_generic && !tp_word_length(p)) tp_expected(p, "a function or a module");
  tp_operation op = {.name = is_generic ? tp_parse_string(p) : tp_parse_word(p)};
  op.loc = tp_since(p, start);
  if (tp_lists_word("func.func util.func", op.name)) {
    parse_func(file, symbols, &op, is_generic);
  } else if (strcmp(op.name, "util.initializer") == 0) {
    parse_initializer(file, symbols, &op, is_generic);
  } else if (tp_lists_word("module builtin.module", op.name)) {
    parse_module(file, symbols, &op, is_generic);
  } else if (strchr(op.name, '.') && strncmp(op.name, "func.", 5) != 0) {
    if (tp_lists_word("util.global memref.global ml_program.global", op.name))
      tp_note_global(p, &op, is_generic, &symbols->globals);
    tp_skip_operation(p);
    const tp_loc text = tp_since(p, start);
    if (strstr(op.name, "executable")) note_other(symbols, symbol_in(p->arena, text));
    tp_note_count_regions(p, text, symbols);
    if (!is_function_op(tp_token_at(p->source->text + start)))
      parse_nested(file, symbols, text);
    else if (has_body(text))
      note_foreign_func(file, symbols, &op, text);
  } else {
    tp_move_to(p, start);
    tp_expected(p, "a function or a module");
  }
  tp_skip_location(p);
}

/* resources ::= (key `:` (`{` resources `}` | value)) (`,` ...)* */
static void parse_resources(tp_parser *p, tp_symbols *chunk, const char *close) {
  tp_nest(p);
  for (size_t count = 0; tp_list_continues(p, close, count); count++) {
    const char *key = tp_peek(p, "\"") ? tp_parse_string(p) : tp_parse_word(p);
    tp_expect(p, ":");
    if (tp_accept(p, "{")) {
      parse_resources(p, chunk, "}");
      continue;
    }
    /* A blob starts with its alignment, in four bytes. */
    static const size_t prefix = sizeof "\"0x04000000" - 1;
    const size_t start = p->at;
    tp_skip_token(p);
    if (strncmp(p->source->text + start, "\"0x", 3) != 0 || p->previous_end <= start + prefix)
      continue;
    const tp_loc digits = tp_since(p, start + prefix);
    tp_loc *stored = TP_COPY_ARRAY(p->arena, tp_loc, &digits, 1);
    stored->length--;
    tp_table_entry_for(&chunk->resources, key, strlen(key))->value = stored;
  }
  tp_unnest(p);
}

/* Counts the `// -----` lines among the comments just passed. Anywhere but between top-level ops,
 * such a line can only be meant as a comment. */
static size_t count_splits(const tp_parser *p) {
  static const char marker[] = "// -----";
  const char *text = p->source->text;
  size_t count = 0;
  for (size_t at = p->previous_end; at < p->at; at++) {
    if (text[at] != '/') continue;
    count += strncmp(text + at, marker, sizeof marker - 1) == 0;
    at += strcspn(text + at, "\r\n");
  }
  return count;
}

static void check_is_text(const tp_parser *p) {
  const char *text = p->source->text;
  const tp_loc start = {p->source, 0, 1};
  if (strncmp(text, "ML\xEFR", 4) == 0)
    tp_raise(p->ctx, TP_INVALID_INPUT, start,
             "this is MLIR bytecode: pass it through mlir-opt to get text");
  if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)
    tp_raise(p->ctx, TP_INVALID_INPUT, start, "this file is in UTF-16: save it as UTF-8");
}

void tp_parse_file(tp_module *module, const tp_source *source) {
  tp_arena *arena = &module->arena;
  file_parser file = {.module = module,
                      .parser = {.ctx = arena->ctx,
                                 .arena = arena,
                                 .source = source,
                                 .vscale = module->vscale,
                                 .aliases.arena = arena,
                                 .types.arena = arena,
                                 .values.arena = arena}};
  tp_parser *p = &file.parser;
  check_is_text(p);
  tp_symbols *chunk = new_symbols(arena, NULL);
  for (tp_move_to(p, 0); p->at < source->size;) {
    const size_t splits = count_splits(p);
    file.chunk += splits;
    if (splits) chunk = new_symbols(arena, NULL);
    if (tp_peek(p, "#") || tp_peek(p, "!"))
      tp_parse_alias_definition(p, &chunk->aliases);
    else if (tp_accept(p, "{-#"))
      parse_resources(p, chunk, "#-}");
    else
      parse_member(&file, chunk);
  }
}
